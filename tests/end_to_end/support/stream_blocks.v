// Small stream blocks in Verilog that both Verilator and Icarus read. FAULT plants a mistake.
`define IN(s, w) input [w-1:0] s``_tdata, input s``_tvalid, output s``_tready
`define OUT(m, w) output [w-1:0] m``_tdata, output m``_tvalid, input m``_tready
`define PIPE input clk, input rst, `IN(s, 8), `OUT(m, 8)

module stage #(parameter FAULT = "") (`PIPE);
  reg full;
  reg [7:0] held, stamp;
  assign s_tready = FAULT == "overwrites" || !full || m_tready;
  assign m_tvalid = full && (FAULT != "waits" || m_tready);
  assign m_tdata = held;
  wire takes = s_tvalid && s_tready;
  always @(posedge clk) begin
    stamp <= rst ? 0 : stamp + 1;
    if (takes || FAULT == "samples") held <= FAULT == "stamps" ? s_tdata ^ stamp : s_tdata;
    if (s_tready && (takes || FAULT != "repeats" || !m_tready || stamp[2:0] == 0) && (takes || m_tready)) full <= takes;
    if (takes && FAULT == "filters") full <= s_tdata[0];
    if (rst) full <= 0;
  end
endmodule

// Takes N beats, and then gives them.
module batch #(parameter N = 4, parameter FRAMES = 0) (`PIPE);
  reg [7:0] store[0:N-1];
  integer at, done;
  reg giving;
  wire step = giving ? m_tready : s_tvalid && s_tready;
  assign s_tready = !giving && (FRAMES == 0 || done < FRAMES);
  assign m_tvalid = giving;
  assign m_tdata = store[at];
  always @(posedge clk) begin
    if (step && !giving) store[at] <= s_tdata;
    if (step) at <= (at + 1) % N;
    if (step && at == N - 1) {giving, done} <= {!giving, done + giving};
    if (rst) {at, giving, done} <= 0;
  end
endmodule

// It holds SIZE / UNIT beats, and gives them once it has GATHER of them.
module queue #(parameter SIZE = 4, UNIT = 1, GATHER = 1, FAULT = "") (`PIPE);
  localparam SLOTS = SIZE / UNIT;
  reg [7:0] store[0:SLOTS-1];
  integer put, got;
  assign s_tready = put - got < SLOTS + (FAULT == "overflows");
  assign m_tvalid = got < put / GATHER * GATHER;
  assign m_tdata = store[got%SLOTS] & (FAULT == "narrow" ? 8'h7f : 8'hff);
  always @(posedge clk) begin
    if (s_tvalid && s_tready) store[put%SLOTS] <= s_tdata;
    put <= rst ? 0 : put + (s_tvalid && s_tready);
    got <= rst ? 0 : got + (m_tvalid && m_tready);
  end
endmodule

module pipeline #(parameter N = 3) (`PIPE);
  reg [N:0] valid;
  reg [8*N+7:0] data;
  assign s_tready = !m_tvalid || m_tready;
  assign {m_tvalid, m_tdata} = {valid[N], data[8*N+:8]};
  always @(posedge clk)
    if (rst) valid <= 0;
    else if (s_tready) {valid, data} <= {valid[N-1:0], s_tvalid, data[8*N-1:0], s_tdata};
endmodule

// Gives the sum of each N beats.
module total #(parameter N = 2) (`PIPE);
  reg [7:0] sum;
  integer count;
  assign {s_tready, m_tvalid, m_tdata} = {count < N, count == N, sum};
  always @(posedge clk)
    if (rst || (m_tvalid && m_tready)) {sum, count} <= 0;
    else if (s_tvalid && s_tready) {sum, count} <= {sum + s_tdata, count + 32'd1};
endmodule

// Gives each beat N times.
module repeater #(parameter N = 2) (`PIPE);
  integer count;
  assign {m_tvalid, m_tdata, s_tready} = {s_tvalid, s_tdata, m_tready && count == N - 1};
  always @(posedge clk) count <= rst ? 0 : (count + (m_tvalid && m_tready)) % N;
endmodule

// Each reader takes the beat in its own time.
module eager_fork (input clk, input rst, `IN(s, 8), `OUT(a, 8), `OUT(b, 8));
  reg [1:0] sent;
  wire [1:0] done = sent | {b_tready, a_tready};
  assign {b_tdata, a_tdata, s_tready} = {s_tdata, s_tdata, &done};
  assign {b_tvalid, a_tvalid} = {2{s_tvalid}} & ~sent;
  always @(posedge clk) sent <= !rst && s_tvalid && !s_tready ? done : 2'b00;
endmodule

// It stores SIZE beats for each reader.
module storing_fork #(parameter SIZE = 1) (input clk, input rst, `IN(s, 8), `OUT(a, 8), `OUT(b, 8));
  wire a_room, b_room;
  assign s_tready = a_room && b_room;
  queue #(SIZE) to_a (clk, rst, s_tdata, s_tvalid && b_room, a_room, a_tdata, a_tvalid, a_tready);
  queue #(SIZE) to_b (clk, rst, s_tdata, s_tvalid && a_room, b_room, b_tdata, b_tvalid, b_tready);
endmodule

// Takes both inputs at once.
module adder #(parameter IGNORES_B = 0) (input clk, input rst, `IN(a, 8), `IN(b, 8), `OUT(m, 8));
  assign m_tvalid = a_tvalid && (b_tvalid || IGNORES_B);
  assign m_tdata = a_tdata + (IGNORES_B ? 8'd0 : b_tdata);
  assign a_tready = m_tvalid && m_tready;
  assign b_tready = a_tready && !IGNORES_B;
endmodule

// Takes SIZE beats on either input while it waits for the other.
module storing_adder #(parameter SIZE = 1) (input clk, input rst, `IN(a, 8), `IN(b, 8), `OUT(m, 8));
  wire [7:0] p, q;
  wire p_valid, p_ready, q_valid, q_ready;
  queue #(SIZE) of_a (clk, rst, a_tdata, a_tvalid, a_tready, p, p_valid, p_ready);
  queue #(SIZE) of_b (clk, rst, b_tdata, b_tvalid, b_tready, q, q_valid, q_ready);
  adder both (clk, rst, p, p_valid, p_ready, q, q_valid, q_ready, m_tdata, m_tvalid, m_tready);
endmodule
