// Offers all of the frames, back to back.
module hwgate_sim_source
  import hwgate_sim_pkg::*;
(
    input  logic clk,
    input  logic rst,
    input  int   id,
    output logic out_valid,
    input  logic out_ready,
    output logic busy
);
  /*verilator no_inline_module*/
  longint total, given;

  assign out_valid = given < total;
  assign busy = out_valid && out_ready;

  always_ff @(posedge clk) begin
    if (rst) begin
      total <= figure_at(0) * figure_of(id, BeatsOut);
      given <= 0;
    end else if (busy) begin
      given <= given + 1;
    end
  end

  final report(id, 0, given, 0, out_valid, 0, 0);
endmodule
