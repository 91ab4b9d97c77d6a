`include "npu_spec.vh"

// Reads a job's words into a queue. It asks only for what the queue can hold, so it never stalls the ACP.
module npu_reader (
    input  logic                   clk,
    input  logic                   reset,
    input  logic                   start,
    input  logic [           31:3] source,
    input  logic [`COUNT_BITS-1:0] words,
    output logic                   available,
    input  logic                   pop,
    output logic [           63:0] beat,  // a cycle after pop
    output logic [           31:0] araddr,
    output logic [            3:0] arlen,
    output logic                   arvalid,
    input  logic                   arready,
    input  logic [           63:0] rdata,
    input  logic                   rvalid
);
  localparam Bits = $clog2(`FIFO_BEATS) + 1;

  logic [Bits-1:0] promised, queued;  // `promised` includes the beats that are still on their way
  logic [63:0] arrived;
  logic [4:0] beats;
  logic push, issue, room, unused_idle;

  always_ff @(posedge clk) begin
    {push, arrived} <= {rvalid, rdata};
    promised <= promised + (issue ? Bits'(beats) : '0) - Bits'(pop);
    room <= promised <= Bits'(`FIFO_BEATS - `BURST_BEATS);
    if (push != pop) begin
      queued <= push ? queued + 1 : queued - 1;
      available <= push || queued != 1;
    end
    if (reset) {push, promised, queued, available} <= '0;
  end

  npu_bursts bursts (
      .clk, .reset, .start, .first_beat(source), .words, .beats, .permit(room), .issue, .idle(unused_idle),
      .axi_address(araddr), .axi_length(arlen), .axi_valid(arvalid), .axi_ready(arready)
  );
  npu_fifo fifo (.clk, .reset, .push, .in(arrived), .pop, .out(beat));
endmodule
