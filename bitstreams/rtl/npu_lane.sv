`include "npu_spec.vh"

// Takes one row of a tile through the whole network. Names end in npu_sequencer's stages.
// Inputs and outputs are kept as the beats of the lane's pair, so one that straddles two rows stays whole.
module npu_lane (
    input  logic                             clk,
    input  logic [                     63:0] load,
    // From npu_unpack
    input  logic                             input_write,
    input  logic [            `WIDTH_BITS:0] input_address,
    input  logic [        2*`VALUE_BITS-1:0] input_values,
    // From npu_sequencer
    input  logic [            `WIDTH_BITS:0] input_beat_3,
    input  logic [            `WIDTH_BITS:0] hidden_3,
    input  logic                             from_input_4,
    input  logic                             high_word_4,
    input  logic [`COLUMNS*`WEIGHT_BITS-1:0] weights_4,
    input  logic [             `COLUMNS-1:0] restart_6,
    input  logic [     $clog2(`COLUMNS)-1:0] column_7,
    input  logic [            `SUM_BITS-1:0] bias_8,
    input  logic [                      2:0] shift_bytes_9,
    input  logic [                      2:0] shift_bits_10,
    input  logic                             relu_11,
    output logic                             saturated_12,
    input  logic                             use_tanh_16,
    input  logic                             add_one_16,
    input  logic                             to_hidden_17,
    input  logic [            `WIDTH_BITS:0] hidden_17,
    input  logic [                      1:0] to_output_17,  // the beat's low word, or its high word
    input  logic [            `WIDTH_BITS:0] output_beat_17,
    // For npu_pack
    input  logic [            `WIDTH_BITS:0] output_address,
    output logic [        2*`VALUE_BITS-1:0] output_values
);
  localparam V = `VALUE_BITS;
  localparam Depth = 2 * `MAX_WIDTH;  // two tiles, or two layers

  logic [V-1:0] low_4, high_4, hidden_4, value_17;
  logic [`SUM_BITS-1:0] sum_8;

  wire [V-1:0] value_4 = !from_input_4 ? hidden_4 : high_word_4 ? high_4 : low_4;

  npu_ram #(2 * V, Depth) inputs (
      .clk, .write(input_write), .write_address(input_address), .write_data(input_values),
      .read(1'b1), .read_address(input_beat_3), .read_data({high_4, low_4})
  );
  npu_ram #(V, Depth) hidden (
      .clk, .write(to_hidden_17), .write_address(hidden_17), .write_data(value_17),
      .read(1'b1), .read_address(hidden_3), .read_data(hidden_4)
  );
  for (genvar i = 0; i < 2; i++) begin : word
    npu_ram #(V, Depth) outputs (
        .clk, .write(to_output_17[i]), .write_address(output_beat_17), .write_data(value_17),
        .read(1'b1), .read_address(output_address), .read_data(output_values[V*i+:V])
    );
  end

  npu_columns columns (.*);
  npu_activation activation (.*);
endmodule
