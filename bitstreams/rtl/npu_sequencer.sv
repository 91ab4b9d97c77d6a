`include "npu_spec.vh"

// Runs the network's program once for each tile, one step a cycle. A step can fetch one value into the
// columns, gives each column a weight, and can finish one neuron. The program is scheduled ahead of time and
// waits with empty steps, so nothing here stalls.
// A name that ends in a number is valid that many cycles after its step.
module npu_sequencer (
    input  logic                             clk,
    input  logic                             reset,
    input  logic [                     63:0] load,
    output logic [          `WIDTH_BITS-1:0] last_input,
    output logic [          `WIDTH_BITS-1:0] last_output,
    input  logic                             run,
    input  logic                             slot,
    output logic                             ends_tile,
    // Where there are two of a signal, they are for the first and the second lane of each pair.
    output logic [    2*(`WIDTH_BITS+1)-1:0] input_beat_3,
    output logic [            `WIDTH_BITS:0] hidden_3,
    output logic                             from_input_4,
    output logic [                      1:0] high_word_4,
    output logic [`COLUMNS*`WEIGHT_BITS-1:0] weights_4,
    output logic [             `COLUMNS-1:0] restart_6,
    output logic [     $clog2(`COLUMNS)-1:0] column_7,
    output logic [            `SUM_BITS-1:0] bias_8,
    output logic [                      2:0] shift_bytes_9,
    output logic [                      2:0] shift_bits_10,
    output logic                             relu_11,
    output logic                             must_fit_12,  // a neuron that saturates here is wrong
    output logic                             use_tanh_16,
    output logic                             add_one_16,
    output logic                             to_hidden_17,
    output logic [            `WIDTH_BITS:0] hidden_17,
    output logic [                  2*2-1:0] to_output_17,
    output logic [    2*(`WIDTH_BITS+1)-1:0] output_beat_17
);
  localparam W = `WIDTH_BITS;

  logic [`STEP_BITS-1:0] step, last_but_one, step_2, step_6;
  logic [36:0] control_1, control_2;
  logic [`SUM_BITS-1:0] bias_7;
  logic [W:0] store_16;
  logic is_last, run_2, slot_2, slot_16, restart_5, to_hidden_16, to_output_16;

  // The fields of a step, as runtime/npu/hardware/program.cpp writes them. Activations are 0 linear, 1 ReLU,
  // 2 tanh and 3 sigmoid. The top bit of a hidden index picks one of two layers.
  wire [W:0] fetch_2 = control_2[0+:W+1];
  wire from_input_2 = control_2[10];
  wire restart_2 = control_2[11];
  wire finish_2 = control_2[12] && run_2;
  wire to_output_2 = control_2[13];
  wire [1:0] activation_2 = control_2[15:14];
  wire [W:0] store_2 = control_2[16+:W+1];
  wire [5:0] shift_2 = control_2[31:26];
  wire [$clog2(`COLUMNS)-1:0] column_2 = control_2[32+:$clog2(`COLUMNS)];
  wire unused = ^control_2;

  assign ends_tile = run && is_last;

  always_ff @(posedge clk) begin
    if (load[`LOAD_TARGET] == `TO_SHAPE) begin
      {last_but_one, last_output, last_input} <= {load[32+:`STEP_BITS], load[16+:W], load[0+:W]};
    end
    if (run) begin
      step <= is_last ? '0 : step + 1;
      is_last <= step == last_but_one;
    end
    if (reset) {step, is_last} <= '0;

    control_2 <= control_1;
    hidden_3 <= fetch_2;
    restart_6 <= {restart_6[`COLUMNS-2:0], restart_5};
    bias_8 <= bias_7;
    {to_hidden_17, hidden_17} <= {to_hidden_16, store_16};
  end

  npu_loaded_ram #(`TO_CONTROL, 37, `PROGRAM_STEPS) controls (.clk, .load, .address(step), .data(control_1));
  npu_loaded_ram #(`TO_BIAS, `SUM_BITS, `PROGRAM_STEPS) biases (.clk, .load, .address(step_6), .data(bias_7));

  // A load word holds the weights of two columns, and above them which two.
  for (genvar p = 0; p < `COLUMNS / 2; p++) begin : two_columns
    logic [2*`WEIGHT_BITS-1:0] weights_3;
    npu_ram #(2 * `WEIGHT_BITS, `PROGRAM_STEPS) weights (
        .clk, .write(load[`LOAD_TARGET] == `TO_WEIGHTS && load[39:36] == p),
        .write_address(load[`LOAD_ADDRESS+:`STEP_BITS]), .write_data(load[2*`WEIGHT_BITS-1:0]),
        .read(1'b1), .read_address(step_2), .read_data(weights_3)
    );
    always_ff @(posedge clk) weights_4[2*`WEIGHT_BITS*p+:2*`WEIGHT_BITS] <= weights_3;
  end

  // In the beats of a pair, the second row's words follow the first row's.
  for (genvar row = 0; row < 2; row++) begin : of_pair
    logic high_word_3;
    wire [W:0] input_word_2 = fetch_2 + (row == 0 ? '0 : {1'b0, last_input} + 1);
    wire [W:0] output_word_16 = store_16 + (row == 0 ? '0 : {1'b0, last_output} + 1);

    always_ff @(posedge clk) begin
      {input_beat_3[(W+1)*row+:W+1], high_word_3} <= {slot_2, input_word_2};
      high_word_4[row] <= high_word_3;
      output_beat_17[(W+1)*row+:W+1] <= {slot_16, output_word_16[W:1]};
      to_output_17[2*row+:2] <= 2'(to_output_16) << output_word_16[0];
    end
  end

  npu_delay #(`STEP_BITS + 2, 2) to_2 (.clk, .in({step, run, slot}), .out({step_2, run_2, slot_2}));
  npu_delay #(1, 2) to_4 (.clk, .in(from_input_2), .out(from_input_4));
  npu_delay #(1, 3) to_5 (.clk, .in(restart_2), .out(restart_5));
  npu_delay #(`STEP_BITS, 4) to_6 (.clk, .in(step_2), .out(step_6));
  npu_delay #($clog2(`COLUMNS), 5) to_7 (.clk, .in(column_2), .out(column_7));
  npu_delay #(3, 7) to_9 (.clk, .in(shift_2[5:3]), .out(shift_bytes_9));
  npu_delay #(3, 8) to_10 (.clk, .in(shift_2[2:0]), .out(shift_bits_10));
  npu_delay #(1, 9) to_11 (.clk, .in(activation_2 == 1), .out(relu_11));
  npu_delay #(1, 10) to_12 (.clk, .in(finish_2 && !activation_2[1]), .out(must_fit_12));
  npu_delay #(W + 6, 14) to_16 (
      .clk,
      .in({activation_2, finish_2 && !to_output_2, finish_2 && to_output_2, slot_2, store_2}),
      .out({use_tanh_16, add_one_16, to_hidden_16, to_output_16, slot_16, store_16})
  );
endmodule
