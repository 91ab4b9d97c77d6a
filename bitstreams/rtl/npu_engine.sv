`include "npu_spec.vh"

// The lanes and their sequencer. A tile is one row for each lane.
module npu_engine (
    input  logic                            clk,
    input  logic                            reset,
    input  logic                            start,
    input  logic [         `COUNT_BITS-1:0] rows,
    input  logic [                    63:0] load,
    output logic [         `WIDTH_BITS-1:0] last_input,
    output logic [         `WIDTH_BITS-1:0] last_output,
    input  logic                            run,
    input  logic                            slot,
    output logic                            ends_tile,
    input  logic [              `PAIRS-1:0] input_write,
    input  logic [           `WIDTH_BITS:0] input_address,
    input  logic [       2*`VALUE_BITS-1:0] input_values,
    input  logic [           `WIDTH_BITS:0] output_address,
    output logic [`LANES*2*`VALUE_BITS-1:0] output_values,
    output logic [                     6:0] saturated  // how many neurons did, in one cycle
);
  localparam Address = `WIDTH_BITS + 1;

  logic [2*Address-1:0] input_beat_3, output_beat_17;
  logic [Address-1:0] hidden_3, hidden_17;
  logic [`COLUMNS*`WEIGHT_BITS-1:0] weights_4;
  logic [`COLUMNS-1:0] restart_6;
  logic [$clog2(`COLUMNS)-1:0] column_7;
  logic [`SUM_BITS-1:0] bias_8;
  logic [3:0] to_output_17;
  logic [2:0] shift_bytes_9, shift_bits_10;
  logic [1:0] high_word_4;
  logic from_input_4, relu_11, must_fit_12, use_tanh_16, add_one_16, to_hidden_17;

  npu_sequencer sequencer (.*);

  // A job's last tile may leave lanes without a row. What they compute is neither sent nor counted.
  logic [`COUNT_BITS-1:0] rows_left;
  logic [`LANES-1:0] has_row_12, saturated_12, wrong_13;
  logic [6:0] count_13;
  logic ends_tile_11;

  npu_delay #(1, 11) tile_delay (.clk, .in(ends_tile), .out(ends_tile_11));

  always_comb begin
    count_13 = 0;
    for (int i = 0; i < `LANES; i++) count_13 = count_13 + 7'(wrong_13[i]);
  end

  always_ff @(posedge clk) begin
    if (ends_tile_11) rows_left <= rows_left - `LANES;
    if (start) rows_left <= rows;
    wrong_13 <= must_fit_12 ? saturated_12 & has_row_12 : '0;
    saturated <= count_13;
  end

  for (genvar i = 0; i < `LANES; i++) begin : lanes
    always_ff @(posedge clk) has_row_12[i] <= rows_left[`COUNT_BITS-1:7] != '0 || rows_left[6:0] > i;

    npu_lane lane (
        .input_write(input_write[i/2]),
        .input_beat_3(input_beat_3[i%2*Address+:Address]),
        .high_word_4(high_word_4[i%2]),
        .saturated_12(saturated_12[i]),
        .to_output_17(to_output_17[i%2*2+:2]),
        .output_beat_17(output_beat_17[i%2*Address+:Address]),
        .output_values(output_values[i*2*`VALUE_BITS+:2*`VALUE_BITS]),
        .*
    );
  end
endmodule
