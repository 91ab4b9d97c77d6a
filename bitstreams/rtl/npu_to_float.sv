`include "npu_spec.vh"

// A fixed-point value as a float, exactly, in 3 cycles. `top` is the biased exponent of the value's top bit.
module npu_to_float (
    input  logic                   clk,
    input  logic [`VALUE_BITS-1:0] in,
    input  logic [            7:0] top,  // 2 cycles after `in`
    output logic [           31:0] out
);
  logic [23:0] magnitude, unshifted;
  logic [4:0] zeros, leading_zeros;
  logic [1:0] negative;
  logic zero;

  wire [`VALUE_BITS-1:0] absolute = in[`VALUE_BITS-1] ? -in : in;

  always_comb begin
    leading_zeros = 0;
    for (int i = 0; i < 24; i++) if (magnitude[i]) leading_zeros = 5'(23 - i);
  end

  always_ff @(posedge clk) begin
    magnitude <= 24'(absolute) << (24 - `VALUE_BITS);
    negative <= {negative[0], in[`VALUE_BITS-1]};

    unshifted <= magnitude;
    zeros <= leading_zeros;
    zero <= magnitude == '0;

    out <= zero ? '0 : {negative[1], top - 8'(zeros), 23'(unshifted << zeros)};
  end
endmodule
