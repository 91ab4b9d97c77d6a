`include "npu_spec.vh"

// Follows a job's beats through the tiles. Two rows of n words fill exactly n beats, even if n is odd,
// so a place in a tile is a pair of lanes and a beat within that pair.
module npu_cursor (
    input  logic                      clk,
    input  logic                      reset,
    input  logic                      start,
    input  logic [   `COUNT_BITS-1:0] words,
    input  logic [   `WIDTH_BITS-1:0] last_beat,  // of a pair: the row's width, less one
    input  logic                      advance,
    output logic [$clog2(`PAIRS)-1:0] pair,
    output logic [   `WIDTH_BITS-1:0] beat,
    output logic                      half,  // only the beat's low word belongs to the job
    output logic                      ends_tile,
    output logic                      active
);
  logic [`COUNT_BITS-1:0] words_left;
  logic ends_job;

  wire ends_pair = beat == last_beat;
  assign ends_tile = ends_job || (ends_pair && 32'(pair) == `PAIRS - 1);
  assign half = ends_job && words_left[0];

  always_ff @(posedge clk) begin
    if (advance) begin
      words_left <= words_left - 2;
      ends_job <= words_left[`COUNT_BITS-1:3] == '0 && words_left[2:0] <= 4;
      active <= !ends_job;
      beat <= ends_pair ? '0 : beat + 1;
      if (ends_pair) pair <= ends_tile ? '0 : pair + 1;
    end
    if (start) begin
      words_left <= words;
      ends_job <= words[`COUNT_BITS-1:2] == '0 && words[1:0] <= 2;
      active <= words != '0;
      {pair, beat} <= '0;
    end
    if (reset) active <= 0;
  end
endmodule
