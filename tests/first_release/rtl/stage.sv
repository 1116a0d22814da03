`include "lanes.svh"
module stage #(
    parameter int GAIN = 1,
    parameter string MODE = "slow",
    parameter logic [3:0] CODES[0:1] = '{0, 0}
) (
    input  logic clk, rst,
    input  logic [`LANES*`WIDTH-1:0] s_dat,
    input  logic s_go,
    output logic s_ok,
    output logic [`LANES*`WIDTH-1:0] m_dat,
    output logic m_go,
    input  logic m_ok
);
  if (GAIN != 3 || MODE != "fast" || CODES[1] != 2) $error("a parameter did not arrive");
  pass_data #(`LANES * `WIDTH) data (s_dat, m_dat);
  pass_handshake handshake (s_go, m_ok, m_go, s_ok);
endmodule
