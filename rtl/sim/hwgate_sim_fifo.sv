// The buffer on an edge. When it is full it can take a beat in the cycle that it gives one.
module hwgate_sim_fifo
  import hwgate_sim_pkg::*;
(
    input  logic clk,
    input  logic rst,
    input  int   id,
    input  logic in_valid,
    output logic in_ready,
    output logic out_valid,
    input  logic out_ready,
    output logic busy
);
  /*verilator no_inline_module*/
  longint depth, taken, given, peak;

  wire signed [63:0] peak_so_far = taken - given > peak ? taken - given : peak;
  wire takes = in_valid && in_ready;
  wire gives = out_valid && out_ready;
  assign out_valid = taken > given;
  assign in_ready = taken - given < depth || gives;
  assign busy = takes || gives;

  always_ff @(posedge clk) begin
    if (rst) begin
      depth <= figure_of(id, Holds);
      taken <= figure_of(id, Initial);
      given <= 0;
      peak  <= 0;
    end else begin
      if (takes) taken <= taken + 1;
      if (gives) given <= given + 1;
      peak <= peak_so_far;
    end
  end

  final report(id, taken, given, in_ready, out_valid, peak_so_far, 0);
endmodule
