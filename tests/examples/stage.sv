module stage (
    input  logic clk, rst,
    input  logic [7:0] s_data,
    input  logic s_valid,
    output logic s_ready,
    output logic [7:0] m_data,
    output logic m_valid,
    input  logic m_ready
);
  assign s_ready = !m_valid || m_ready;

  always_ff @(posedge clk) begin
    if (s_ready) {m_valid, m_data} <= {s_valid, s_data + 8'd1};
    if (rst) m_valid <= 1'b0;
  end
endmodule
