`include "npu_spec.vh"

// What the driver sees, over AXI4-Lite; runtime/npu/fpga/bus.hpp describes it. One job can wait here
// while another runs.
module npu_registers (
    input  logic                   clk,
    input  logic                   reset,
    output logic                   start,
    output logic [           31:3] source,
    output logic [           31:3] destination,
    output logic [`COUNT_BITS-1:0] input_words,
    output logic [`COUNT_BITS-1:0] output_words,
    output logic [`COUNT_BITS-1:0] rows,
    input  logic                   working,
    input  logic                   bus_error,
    input  logic [            1:0] saturated_inputs,
    input  logic [            6:0] saturated_neurons,
    input  logic [            5:2] awaddr,
    input  logic                   awvalid,
    input  logic [           31:0] wdata,
    input  logic                   wvalid,
    output logic                   write_ready,  // for address and data together
    output logic                   bvalid,
    input  logic                   bready,
    input  logic [            5:2] araddr,
    input  logic                   arvalid,
    output logic                   arready,
    output logic [           31:0] rdata,
    output logic                   rvalid,
    input  logic                   rready
);
  localparam Status = 0, Source = 1, Destination = 2, InputWords = 3, OutputWords = 4, Rows = 5, Cycles = 6,
      SaturatedInputs = 7, SaturatedNeurons = 8;

  logic [31:0] cycles, inputs_count, neurons_count;
  logic waiting, running, failed;

  always_ff @(posedge clk) begin
    start <= waiting && !running && !start;
    running <= start || (running && working);
    if (start) waiting <= 0;

    cycles <= cycles + 32'(running);
    inputs_count <= inputs_count + 32'(saturated_inputs);
    neurons_count <= neurons_count + 32'(saturated_neurons);

    write_ready <= awvalid && wvalid && !write_ready && !bvalid;
    if (bready) bvalid <= 0;
    if (write_ready) begin
      bvalid <= 1;
      case (awaddr)
        Status: failed <= 0;
        Source: source <= wdata[31:3];
        Destination: destination <= wdata[31:3];
        InputWords: input_words <= wdata[`COUNT_BITS-1:0];
        OutputWords: output_words <= wdata[`COUNT_BITS-1:0];
        Rows: {waiting, rows} <= {1'b1, wdata[`COUNT_BITS-1:0]};
        default: ;
      endcase
    end
    if (bus_error) failed <= 1;

    arready <= arvalid && !arready && !rvalid;
    if (rready) rvalid <= 0;
    if (arready) begin
      rvalid <= 1;
      case (araddr)
        Status: rdata <= 32'({failed, waiting, waiting || running});
        Cycles: rdata <= cycles;
        SaturatedInputs: rdata <= inputs_count;
        SaturatedNeurons: rdata <= neurons_count;
        default: rdata <= '0;
      endcase
    end

    if (reset) begin
      {start, waiting, running, failed, write_ready, bvalid, arready, rvalid} <= '0;
      {cycles, inputs_count, neurons_count} <= '0;
    end
  end
endmodule
