// Gives how far each sample lies below the peak of its line of 16 samples.
module top (
    input  logic       clk,
    input  logic       rst,
    input  logic [7:0] in_data,
    input  logic       in_valid,
    output logic       in_ready,
    output logic [7:0] out_data,
    output logic       out_valid,
    input  logic       out_ready
);
  logic [7:0] line_data, copy_data, peak_data, late_data;
  logic line_valid, copy_valid, peak_valid, late_valid;
  logic line_ready, copy_ready, peak_ready, late_ready;

  split split (
      .clk, .rst, .in_data, .in_valid, .in_ready,
      .a_data(line_data), .a_valid(line_valid), .a_ready(line_ready),
      .b_data(copy_data), .b_valid(copy_valid), .b_ready(copy_ready));

  line_peak peak (
      .clk, .rst,
      .in_data(line_data), .in_valid(line_valid), .in_ready(line_ready),
      .out_data(peak_data), .out_valid(peak_valid), .out_ready(peak_ready));

  fifo #(.DEPTH(8)) bypass (
      .clk, .rst,
      .in_data(copy_data), .in_valid(copy_valid), .in_ready(copy_ready),
      .out_data(late_data), .out_valid(late_valid), .out_ready(late_ready));

  subtract diff (
      .a_data(peak_data), .a_valid(peak_valid), .a_ready(peak_ready),
      .b_data(late_data), .b_valid(late_valid), .b_ready(late_ready),
      .out_data, .out_valid, .out_ready);
endmodule
