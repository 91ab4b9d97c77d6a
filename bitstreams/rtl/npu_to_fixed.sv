`include "npu_spec.vh"

// A float as a fixed-point value, rounded towards zero, in 3 cycles. `top` is the largest biased exponent
// that fits; anything above it, infinity and NaN too, saturates.
module npu_to_fixed (
    input  logic                   clk,
    input  logic [           31:0] in,
    input  logic [            7:0] top,
    output logic [`VALUE_BITS-1:0] out,
    output logic                   saturated
);
  localparam Bits = `VALUE_BITS - 1;

  logic [8:0] distance;
  logic [Bits-1:0] mantissa, magnitude;
  logic [1:0] negative;
  logic too_large;
  wire unused = ^in;

  always_ff @(posedge clk) begin
    distance <= {1'b0, top} - {1'b0, in[30:23]};
    mantissa <= {1'b1, in[22-:Bits-1]};
    negative <= {negative[0], in[31]};

    too_large <= distance[8];
    magnitude <= distance[8] ? '1 : distance[7:5] != 0 ? '0 : mantissa >> distance[4:0];

    saturated <= too_large;
    out <= negative[1] ? -{1'b0, magnitude} : {1'b0, magnitude};
  end
endmodule
