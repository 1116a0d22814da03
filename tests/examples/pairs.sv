typedef struct packed {logic [7:0] re, im;} given_t;
typedef struct packed {logic [7:0] re, im;} taken_t;

module relay #(parameter int W = 8) (input logic [W-1:0] a, output logic [W-1:0] b);
  assign b = a;
endmodule

module swap (
    input  taken_t s_data, input  logic s_valid, output logic s_ready,
    output given_t m_data, output logic m_valid, input  logic m_ready
);
  logic [15:0] pair;
  relay #(.W(16)) inner (.a(s_data), .b(pair));
  assign m_data = {pair[7:0], pair[15:8]};
  assign m_valid = s_valid;
  assign s_ready = m_ready;
endmodule
