// One write port and one read port, whose result comes a cycle later and stays until the next read.
module npu_ram #(
    parameter BITS  = 1,
    parameter DEPTH = 2
) (
    input  logic                     clk,
    input  logic                     write,
    input  logic [$clog2(DEPTH)-1:0] write_address,
    input  logic [         BITS-1:0] write_data,
    input  logic                     read,
    input  logic [$clog2(DEPTH)-1:0] read_address,
    output logic [         BITS-1:0] read_data
);
  // Nothing uses a word in the cycle that writes it, so Yosys need not add logic to order the two.
  (* no_rw_check *) logic [BITS-1:0] words[0:DEPTH-1];

  always_ff @(posedge clk) begin
    if (write) words[write_address] <= write_data;
    if (read) read_data <= words[read_address];
  end
endmodule
