`include "npu_spec.vh"

// Deals the beats of a job out to the lanes as fixed-point values, one beat a cycle. In a load job it passes
// them on as load words instead. A name that ends in a number is valid that many cycles after `pop`.
module npu_unpack (
    input  logic                     clk,
    input  logic                     reset,
    input  logic                     start,
    input  logic                     start_loading,
    input  logic [  `COUNT_BITS-1:0] words,
    input  logic [  `WIDTH_BITS-1:0] last_input,
    output logic                     active,
    input  logic                     available,
    output logic                     pop,
    input  logic [             63:0] beat_1,
    output logic [             63:0] load,
    input  logic                     can_write,
    input  logic                     slot,
    output logic                     written,
    output logic [       `PAIRS-1:0] write_5,
    output logic [    `WIDTH_BITS:0] address_5,
    output logic [2*`VALUE_BITS-1:0] values_5,
    output logic [              1:0] saturated_6  // how many of the two
);
  logic [$clog2(`PAIRS)-1:0] pair, pair_4;
  logic [`WIDTH_BITS-1:0] beat;
  logic [63:0] beat_2;
  logic [15:0] tops_1, tops_2;
  logic [1:0] valid_4, valid_5, saturated_5;
  logic loading, load_1, half, ends_tile;

  assign pop = available && can_write;
  wire convert = pop && !loading;
  assign written = convert && ends_tile;

  npu_cursor cursor (
      .clk, .reset, .start, .words, .last_beat(last_input), .advance(pop), .pair, .beat, .half, .ends_tile,
      .active
  );
  npu_loaded_ram #(`TO_INPUT_SCALES, 16, `MAX_WIDTH) scales (.clk, .load, .address(beat), .data(tops_1));
  npu_delay #($clog2(`PAIRS) + 2, 4) place (
      .clk, .in({pair, convert && !half, convert}), .out({pair_4, valid_4})
  );
  npu_delay #(`WIDTH_BITS + 1, 5) address (.clk, .in({slot, beat}), .out(address_5));

  for (genvar i = 0; i < 2; i++) begin : word
    npu_to_fixed to_fixed (
        .clk, .in(beat_2[32*i+:32]), .top(tops_2[8*i+:8]), .out(values_5[`VALUE_BITS*i+:`VALUE_BITS]),
        .saturated(saturated_5[i])
    );
  end

  always_ff @(posedge clk) begin
    if (start) loading <= start_loading;
    load_1 <= pop && loading;
    load <= load_1 ? beat_1 : '0;
    {beat_2, tops_2} <= {beat_1, tops_1};
    valid_5 <= valid_4;
    write_5 <= `PAIRS'(valid_4[0]) << pair_4;
    saturated_6 <= 2'(saturated_5[0] && valid_5[0]) + 2'(saturated_5[1] && valid_5[1]);
  end
endmodule
