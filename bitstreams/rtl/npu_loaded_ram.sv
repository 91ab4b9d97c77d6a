`include "npu_spec.vh"

// A table that takes its contents from the load words addressed to TARGET.
module npu_loaded_ram #(
    parameter [2:0] TARGET = `TO_NOWHERE,
    parameter       BITS   = 1,
    parameter       DEPTH  = 2
) (
    input  logic                     clk,
    input  logic [             63:0] load,
    input  logic [$clog2(DEPTH)-1:0] address,
    output logic [         BITS-1:0] data
);
  wire unused = ^load;

  npu_ram #(BITS, DEPTH) ram (
      .clk,
      .write(load[`LOAD_TARGET] == TARGET),
      .write_address(load[`LOAD_ADDRESS+:$clog2(DEPTH)]),
      .write_data(load[BITS-1:0]),
      .read(1'b1),
      .read_address(address),
      .read_data(data)
  );
endmodule
