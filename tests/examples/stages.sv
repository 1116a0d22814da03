module stages (
    input  logic clk, rst, other_clk,
    input  logic [7:0] x_data,
    input  logic x_valid,
    output logic x_ready,
    output logic [7:0] y_data,
    output logic y_valid,
    input  logic y_ready
);
  logic [7:0] data;
  logic valid, ready;

  stage a (clk, rst, x_data, x_valid, x_ready, data, valid, ready);
  stage b (clk, rst, data, valid, ready, y_data, y_valid, y_ready);
endmodule
