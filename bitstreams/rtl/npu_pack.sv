`include "npu_spec.vh"

// Collects the lanes' outputs as beats of two floats, one beat a cycle.
// A name that ends in a number is valid that many cycles after `advance`.
module npu_pack (
    input  logic                            clk,
    input  logic                            reset,
    input  logic                            start,
    input  logic [         `COUNT_BITS-1:0] words,
    input  logic [         `WIDTH_BITS-1:0] last_output,
    input  logic [                    63:0] load,
    input  logic                            can_read,
    input  logic                            slot,
    output logic                            was_read,
    output logic [           `WIDTH_BITS:0] address_1,
    input  logic [`LANES*2*`VALUE_BITS-1:0] lanes_2,  // each lane's low and high word at that address
    input  logic                            room,
    output logic                            push_7,
    output logic [                    63:0] beat_7
);
  localparam V = `VALUE_BITS;

  logic [$clog2(`PAIRS)-1:0] pair, pair_3;
  logic [`WIDTH_BITS-1:0] beat, beat_5;
  logic [15:0] tops_6;
  logic ends_tile, unused_half, unused_active;

  wire advance = can_read && room;
  assign was_read = advance && ends_tile;

  npu_cursor cursor (
      .clk, .reset, .start, .words, .last_beat(last_output), .advance, .pair, .beat, .half(unused_half),
      .ends_tile, .active(unused_active)
  );
  npu_delay #($clog2(`PAIRS), 3) pair_delay (.clk, .in(pair), .out(pair_3));
  npu_delay #(`WIDTH_BITS, 5) beat_delay (.clk, .in(beat), .out(beat_5));
  npu_delay #(1, 7) push_delay (.clk, .in(advance), .out(push_7));
  npu_loaded_ram #(`TO_OUTPUT_SCALES, 16, `MAX_WIDTH) scales (.clk, .load, .address(beat_5), .data(tops_6));

  always_ff @(posedge clk) address_1 <= {slot, beat};

  for (genvar i = 0; i < 2; i++) begin : word
    logic second_row_2;
    logic [V-1:0] value_4;
    (* mem2reg *) logic [V-1:0] pairs_3[0:`PAIRS-1];

    always_ff @(posedge clk) begin
      second_row_2 <= {address_1[`WIDTH_BITS-1:0], 1'(i)} > {1'b0, last_output};
      value_4 <= pairs_3[pair_3];
    end
    for (genvar p = 0; p < `PAIRS; p++) begin : select
      always_ff @(posedge clk) pairs_3[p] <= second_row_2 ? lanes_2[(4*p+2+i)*V+:V] : lanes_2[(4*p+i)*V+:V];
    end
    npu_to_float to_float (.clk, .in(value_4), .top(tops_6[8*i+:8]), .out(beat_7[32*i+:32]));
  end
endmodule
