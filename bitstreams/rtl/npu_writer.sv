`include "npu_spec.vh"

// Writes a job's words from a queue. A burst starts once all its beats are queued, so it has no gaps.
module npu_writer (
    input  logic                   clk,
    input  logic                   reset,
    input  logic                   start,
    input  logic [           31:3] destination,
    input  logic [`COUNT_BITS-1:0] words,
    output logic                   room,  // for at least the beats in npu_pack's pipeline
    input  logic                   push,
    input  logic [           63:0] beat,
    output logic                   idle,  // every write is acknowledged, and so visible to the CPU
    output logic [           31:0] awaddr,
    output logic [            3:0] awlen,
    output logic                   awvalid,
    input  logic                   awready,
    output logic [           63:0] wdata,
    output logic [            7:0] wstrb,
    output logic                   wlast,
    output logic                   wvalid,
    input  logic                   wready,
    input  logic                   bvalid
);
  localparam Bits = $clog2(`FIFO_BEATS) + 1;
  localparam PipelineBeats = 16;

  logic [Bits-1:0] unclaimed, claimed;  // queued beats before and after their burst is issued
  logic [`COUNT_BITS-1:0] words_left;
  logic [4:0] beats, unanswered;
  logic [3:0] place_in_block;
  logic issue, all_issued;

  wire [Bits-1:0] issued = issue ? Bits'(beats) : '0;
  wire pop = claimed != '0 && (!wvalid || wready);

  always_ff @(posedge clk) begin
    unclaimed <= unclaimed + Bits'(push) - issued;
    claimed <= claimed + issued - Bits'(pop);
    unanswered <= unanswered + 5'(issue) - 5'(bvalid);
    idle <= !start && all_issued && unanswered == '0;
    room <= unclaimed + claimed < Bits'(`FIFO_BEATS - PipelineBeats);

    if (wready) wvalid <= 0;
    if (pop) begin
      wvalid <= 1;
      wlast <= &place_in_block || words_left[`COUNT_BITS-1:2] == '0;
      wstrb <= words_left == 1 ? 8'h0F : 8'hFF;
      words_left <= words_left - 2;
      place_in_block <= place_in_block + 1;
    end
    if (start) {words_left, place_in_block} <= {words, destination[6:3]};
    if (reset) {unclaimed, claimed, unanswered, wvalid} <= '0;
  end

  npu_bursts bursts (
      .clk, .reset, .start, .first_beat(destination), .words, .beats,
      .permit(unclaimed >= Bits'(beats) && !unanswered[4]), .issue, .idle(all_issued),
      .axi_address(awaddr), .axi_length(awlen), .axi_valid(awvalid), .axi_ready(awready)
  );
  npu_fifo fifo (.clk, .reset, .push, .in(beat), .pop, .out(wdata));
endmodule
