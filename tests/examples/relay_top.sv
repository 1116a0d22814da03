module top (
    input  logic clk, rst,
    input  logic [7:0] x_tdata,
    input  logic x_tvalid, x_tlast,
    output logic x_tready,
    output logic [7:0] y_tdata,
    output logic y_tvalid, y_tlast,
    input  logic y_tready
);
  relay slice_inst (
      .clk, .rst,
      .s_tdata(x_tdata), .s_tvalid(x_tvalid), .s_tlast(x_tlast), .s_tready(x_tready),
      .m_tdata(y_tdata), .m_tvalid(y_tvalid), .m_tlast(y_tlast), .m_tready(y_tready));
endmodule
