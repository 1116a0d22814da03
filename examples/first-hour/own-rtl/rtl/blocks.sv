// Gives each beat to two readers.
module split (
    input logic clk, rst,
    input logic [7:0] in_data, input logic in_valid, output logic in_ready,
    output logic [7:0] a_data, output logic a_valid, input logic a_ready,
    output logic [7:0] b_data, output logic b_valid, input logic b_ready
);
  logic [1:0] sent;
  wire  [1:0] done = sent | {b_ready, a_ready};

  assign a_data = in_data;
  assign b_data = in_data;
  assign {b_valid, a_valid} = {2{in_valid}} & ~sent;
  assign in_ready = &done;

  always_ff @(posedge clk)
    if (rst) sent <= 0;
    else sent <= in_valid && !in_ready ? done : 0;
endmodule

// Reads a line of 16 samples, and then gives their maximum 16 times.
module line_peak (
    input logic clk, rst,
    input logic [7:0] in_data, input logic in_valid, output logic in_ready,
    output logic [7:0] out_data, output logic out_valid, input logic out_ready
);
  logic [4:0] step;

  assign in_ready  = step < 16;
  assign out_valid = step >= 16;

  always_ff @(posedge clk) begin
    if (in_valid && in_ready && (step == 0 || in_data > out_data)) out_data <= in_data;
    if (rst) step <= 0;
    else if (in_valid && in_ready || out_valid && out_ready) step <= step + 1;
  end
endmodule

// DEPTH is a power of two.
module fifo #(
    parameter int DEPTH = 2
) (
    input logic clk, rst,
    input logic [7:0] in_data, input logic in_valid, output logic in_ready,
    output logic [7:0] out_data, output logic out_valid, input logic out_ready
);
  localparam int BITS = $clog2(DEPTH);
  logic [7:0] beats[DEPTH];
  logic [BITS:0] head, tail;

  assign in_ready  = head != {~tail[BITS], tail[BITS-1:0]};
  assign out_valid = head != tail;
  assign out_data  = beats[tail[BITS-1:0]];

  always_ff @(posedge clk) begin
    if (in_valid && in_ready) beats[head[BITS-1:0]] <= in_data;
    if (in_valid && in_ready) head <= head + 1;
    if (out_valid && out_ready) tail <= tail + 1;
    if (rst) {head, tail} <= 0;
  end
endmodule

module subtract (
    input logic [7:0] a_data, input logic a_valid, output logic a_ready,
    input logic [7:0] b_data, input logic b_valid, output logic b_ready,
    output logic [7:0] out_data, output logic out_valid, input logic out_ready
);
  assign out_data  = a_data - b_data;
  assign out_valid = a_valid && b_valid;
  assign a_ready   = out_valid && out_ready;
  assign b_ready   = out_valid && out_ready;
endmodule
