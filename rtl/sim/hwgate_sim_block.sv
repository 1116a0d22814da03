// Follows a schedule, and holds no more than it must.
module hwgate_sim_block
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
  longint beats_out, total, holds, cycles, most_credit;
  longint taken, given, peak;
  longint need, limit, next_limit;
  // A cycle earns beats_out and an output costs `cycles`, which spreads the frame over its time.
  longint credit;

  wire has_output = taken >= need && given < total;
  wire signed [63:0] peak_so_far = taken - given > peak ? taken - given : peak;
  wire takes = in_valid && in_ready;
  wire gives = out_valid && out_ready;
  assign out_valid = has_output && credit >= cycles;
  assign in_ready = taken < (gives ? next_limit : limit);
  assign busy = takes || gives || (has_output && !out_valid);

  always_ff @(posedge clk) begin
    if (rst) begin
      beats_out <= figure_of(id, BeatsOut);
      total <= figure_at(0) * figure_of(id, BeatsOut);
      holds <= figure_of(id, Holds);
      cycles <= figure_of(id, Cycles);
      most_credit <= figure_of(id, Cycles) + figure_of(id, CatchUp);
      credit <= figure_of(id, Cycles);
      taken <= 0;
      given <= 0;
      peak <= 0;
      need <= beats_needed(id, 0, 1);
      limit <= beats_needed(id, 0, 0) + figure_of(id, Holds);
      next_limit <= beats_needed(id, 1, 0) + figure_of(id, Holds);
    end else begin
      automatic longint earned = credit + beats_out - (gives ? cycles : 0);
      credit <= earned < most_credit ? earned : most_credit;
      if (takes) taken <= taken + 1;
      peak <= peak_so_far;
      if (gives) begin
        given <= given + 1;
        need <= beats_needed(id, given + 1, 1);
        limit <= next_limit;
        next_limit <= beats_needed(id, given + 2, 0) + holds;
      end
    end
  end

  final report(id, taken, given, in_ready, out_valid, peak_so_far, 0);
endmodule
