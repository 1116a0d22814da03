module relay (
    input  logic clk, rst,
    input  logic [7:0] s_tdata,
    input  logic s_tvalid, s_tlast,
    output logic s_tready,
    output logic [7:0] m_tdata,
    output logic m_tvalid, m_tlast,
    input  logic m_tready
);
  logic full;
  assign s_tready = !full || m_tready;
  assign m_tvalid = full;
  always_ff @(posedge clk) begin
    if (s_tready) {full, m_tdata, m_tlast} <= {s_tvalid, s_tdata, s_tlast};
    if (rst) full <= 0;
  end
endmodule
