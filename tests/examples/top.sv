module top (
    input  logic [7:0] x[2],
    input  logic x_valid,
    output logic x_ready,
    output logic [7:0] y[2],
    output logic y_valid,
    input  logic y_ready
);
  logic [7:0] a[2];
  logic a_valid, a_ready;

  scale #(.GAIN(3)) a_inst (
      .data_in_0(x), .data_in_0_valid(x_valid), .data_in_0_ready(x_ready),
      .data_out_0(a), .data_out_0_valid(a_valid), .data_out_0_ready(a_ready));
  scale #(.GAIN(5)) b_inst (
      .data_in_0(a), .data_in_0_valid(a_valid), .data_in_0_ready(a_ready),
      .data_out_0(y), .data_out_0_valid(y_valid), .data_out_0_ready(y_ready));
endmodule
