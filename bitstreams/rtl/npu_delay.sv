// Carries a signal to a later pipeline stage. It has no reset, so that it maps to shift-register LUTs.
module npu_delay #(
    parameter BITS   = 1,
    parameter CYCLES = 1
) (
    input  logic            clk,
    input  logic [BITS-1:0] in,
    output logic [BITS-1:0] out
);
  for (genvar i = 0; i < CYCLES; i++) begin : stage
    logic [BITS-1:0] held = '0;
    if (i == 0) begin : first
      always_ff @(posedge clk) held <= in;
    end else begin : later
      always_ff @(posedge clk) held <= stage[i-1].held;
    end
  end
  assign out = stage[CYCLES-1].held;
endmodule
