// Hands the two halves of a tile buffer from a writer to a reader and back.
module npu_slots #(
    parameter WRITE_LATENCY = 1  // cycles from `written` until the last word is in the buffer
) (
    input  logic clk,
    input  logic reset,
    output logic can_write,
    output logic write_slot,
    input  logic written,
    output logic can_read,
    output logic read_slot,
    input  logic was_read
);
  logic [1:0] free, full;
  logic landed;

  npu_delay #(1, WRITE_LATENCY) flight (.clk, .in(written), .out(landed));

  assign can_write = free != 0;
  assign can_read = full != 0;

  always_ff @(posedge clk) begin
    free <= free + 2'(was_read) - 2'(written);
    full <= full + 2'(landed) - 2'(was_read);
    if (written) write_slot <= !write_slot;
    if (was_read) read_slot <= !read_slot;
    if (reset) {free, full, write_slot, read_slot} <= {2'd2, 4'd0};
  end
endmodule
