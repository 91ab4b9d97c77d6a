`include "npu_spec.vh"

// Turns a neuron's sum into its value: bias, scale, clamp, then ReLU or an interpolated tanh. A sigmoid is
// 1 + tanh at half the scale. The numbers in the names are the stages of npu_sequencer.
module npu_activation (
    input  logic                   clk,
    input  logic [           63:0] load,
    input  logic [  `SUM_BITS-1:0] sum_8,
    input  logic [  `SUM_BITS-1:0] bias_8,
    input  logic [            2:0] shift_bytes_9,
    input  logic [            2:0] shift_bits_10,
    input  logic                   relu_11,
    input  logic                   use_tanh_16,
    input  logic                   add_one_16,
    output logic                   saturated_12,
    output logic [`VALUE_BITS-1:0] value_17
);
  // The argument of tanh spans [-8, 8). A segment holds its starting height and its rise.
  localparam V = `VALUE_BITS;
  localparam SegmentBits = $clog2(`TANH_SEGMENTS);
  localparam FractionBits = V - 1 - SegmentBits;
  localparam HeightBits = V - 3;
  localparam RiseBits = HeightBits + 4 - SegmentBits;

  logic signed [`SUM_BITS-1:0] biased_9, coarse_10, scaled_11;
  logic [V-1:0] clamped_12, clamped_16;
  logic [FractionBits-1:0] fraction_13, fraction_14;
  logic [HeightBits-1:0] height_13, height_14, height_15;
  logic [RiseBits-1:0] rise_13, rise_14;
  logic [HeightBits+FractionBits:0] product_15, curve_16;

  wire negative_11 = scaled_11[`SUM_BITS-1];
  wire fits_11 = scaled_11[`SUM_BITS-1:V-1] == '0 || &scaled_11[`SUM_BITS-1:V-1];
  wire cut_11 = relu_11 && negative_11;

  // A clamped value stands for the middle of its step, so inverting it mirrors it exactly, with no carry.
  wire [V-2:0] folded_12 = clamped_12[V-1] ? ~clamped_12[V-2:0] : clamped_12[V-2:0];

  wire [V-1:0] tanh_16 = V'(curve_16[FractionBits+:HeightBits+1]);
  wire [V-1:0] one_16 = V'(add_one_16) << HeightBits;
  wire unused = ^curve_16;

  npu_loaded_ram #(`TO_TANH, RiseBits + HeightBits, `TANH_SEGMENTS) segments (
      .clk, .load, .address(folded_12[V-2:FractionBits]), .data({rise_13, height_13})
  );
  npu_delay #(V, 4) bypass (.clk, .in(clamped_12), .out(clamped_16));

  always_ff @(posedge clk) begin
    biased_9 <= sum_8 + bias_8;
    coarse_10 <= biased_9 >>> {shift_bytes_9, 3'b0};
    scaled_11 <= coarse_10 >>> shift_bits_10;

    clamped_12 <= cut_11 ? '0 : fits_11 ? scaled_11[V-1:0] : {negative_11, {(V - 1) {!negative_11}}};
    saturated_12 <= !cut_11 && !fits_11;

    fraction_13 <= folded_12[FractionBits-1:0];
    {fraction_14, rise_14, height_14} <= {fraction_13, rise_13, height_13};
    product_15 <= (HeightBits + FractionBits + 1)'(rise_14 * fraction_14);
    height_15 <= height_14;
    curve_16 <= product_15 + {1'b0, height_15, 1'b1, {(FractionBits - 1) {1'b0}}};

    value_17 <= !use_tanh_16 ? clamped_16 : clamped_16[V-1] ? one_16 - tanh_16 : one_16 + tanh_16;
  end
endmodule
