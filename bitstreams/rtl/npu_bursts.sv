`include "npu_spec.vh"

// An AXI address channel: splits a run of 32-bit words into bursts. Each stays within an aligned block of
// BURST_BEATS, so none crosses 4 KiB. An odd last word travels alone, because on the ACP a four-beat write
// with a partial strobe can corrupt the L1 cache (UG585, "ACP Limitations").
module npu_bursts (
    input  logic                   clk,
    input  logic                   reset,
    input  logic                   start,
    input  logic [           31:3] first_beat,
    input  logic [`COUNT_BITS-1:0] words,
    output logic [            4:0] beats,   // of the next burst
    input  logic                   permit,  // whether that burst may go
    output logic                   issue,   // it goes, a cycle later
    output logic                   idle,
    output logic [           31:0] axi_address,
    output logic [            3:0] axi_length,
    output logic                   axi_valid,
    input  logic                   axi_ready
);
  logic [31:3] beat;
  logic [`COUNT_BITS-2:0] whole_beats;
  logic odd_word, planned;

  wire [4:0] to_boundary = 5'(`BURST_BEATS) - {1'b0, beat[6:3]};
  wire ends_in_block = whole_beats[`COUNT_BITS-2:5] == '0 && whole_beats[4:0] < to_boundary;

  assign idle = whole_beats == '0 && !odd_word;
  assign axi_address = {beat, 3'b0};

  always_ff @(posedge clk) begin
    if (!planned && !axi_valid) begin
      planned <= !idle;
      beats   <= whole_beats == '0 ? 5'd1 : ends_in_block ? whole_beats[4:0] : to_boundary;
    end
    issue <= planned && permit && !issue;
    if (issue) begin
      planned <= 0;
      axi_valid <= 1;
      axi_length <= 4'(beats - 5'd1);
    end
    if (axi_valid && axi_ready) begin
      axi_valid <= 0;
      beat <= beat + 29'(beats);
      if (whole_beats == '0) odd_word <= 0;
      else whole_beats <= whole_beats - (`COUNT_BITS - 1)'(beats);
    end
    if (start) {beat, whole_beats, odd_word} <= {first_beat, words};
    if (reset) {whole_beats, odd_word, planned, issue, axi_valid} <= '0;
  end
endmodule
