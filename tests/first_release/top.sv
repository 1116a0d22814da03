module top (
    input  logic clk, rst,
    input  logic [15:0] x_data,
    input  logic x_valid,
    output logic x_ready,
    output logic [15:0] out_data,
    output logic out_valid,
    input  logic out_ready
);
  stage #(.GAIN(3), .MODE("fast"), .CODES('{1, 2})) u_slow (
      .clk, .rst, .s_dat(x_data), .s_go(x_valid), .s_ok(x_ready),
      .m_dat(out_data), .m_go(out_valid), .m_ok(out_ready));
endmodule
