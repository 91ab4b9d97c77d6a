`include "npu_spec.vh"

// One lane's multipliers. Each column sums one neuron. Values move on by one column a cycle, so the sums
// finish one after another and one activation unit serves them all. Names end in npu_sequencer's stages.
module npu_columns (
    input  logic                             clk,
    input  logic [          `VALUE_BITS-1:0] value_4,
    input  logic [`COLUMNS*`WEIGHT_BITS-1:0] weights_4,
    input  logic [             `COLUMNS-1:0] restart_6,
    input  logic [     $clog2(`COLUMNS)-1:0] column_7,
    output logic [            `SUM_BITS-1:0] sum_8
);
  wire [`SUM_BITS-1:0] sums_7[0:`COLUMNS-1];

  // These four registers are the A, B, M and P registers of a DSP48E1.
  for (genvar c = 0; c < `COLUMNS; c++) begin : column
    logic signed [`VALUE_BITS-1:0] value_5;
    logic signed [`WEIGHT_BITS-1:0] weight_5;
    logic signed [`SUM_BITS-1:0] product_6, sum_7;

    if (c == 0) begin : first
      always_ff @(posedge clk) value_5 <= value_4;
    end else begin : later
      always_ff @(posedge clk) value_5 <= column[c-1].value_5;
    end
    always_ff @(posedge clk) begin
      weight_5 <= weights_4[c*`WEIGHT_BITS+:`WEIGHT_BITS];
      product_6 <= value_5 * weight_5;
      sum_7 <= (restart_6[c] ? `SUM_BITS'sd0 : sum_7) + product_6;
    end
    assign sums_7[c] = sum_7;
  end

  always_ff @(posedge clk) sum_8 <= sums_7[column_7];
endmodule
