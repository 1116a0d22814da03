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
  longint beats_out, total, latency, cycles, most_credit;
  longint taken, given, peak;
  longint need, limit, next_limit;
  // A cycle earns beats_out and an output costs `cycles`, which spreads the frame over its time.
  longint credit;
  // The beats that are through its pipeline, and the cycle in which each of the others will be.
  longint now, aged, due[$];

  wire has_output = aged >= need && given < total;
  wire signed [63:0] peak_so_far = taken - given > peak ? taken - given : peak;
  wire takes = in_valid && in_ready;
  wire gives = out_valid && out_ready;
  assign out_valid = has_output && credit >= cycles;
  assign in_ready = taken < (gives ? next_limit : limit);
  assign busy = takes || gives || aged < taken || (has_output && !out_valid);

  always_ff @(posedge clk) begin
    if (rst) begin
      beats_out <= figure_of(id, BeatsOut);
      total <= figure_at(0) * figure_of(id, BeatsOut);
      latency <= figure_of(id, Latency);
      now <= 0;
      aged <= 0;
      cycles <= figure_of(id, Cycles);
      most_credit <= figure_of(id, Cycles) + figure_of(id, CatchUp);
      credit <= figure_of(id, Cycles);
      taken <= 0;
      given <= 0;
      peak <= 0;
      need <= beats_for(id, 0, 0);
      limit <= most_taken(id, 0);
      next_limit <= most_taken(id, 1);
    end else begin
      automatic longint earned = credit + beats_out - (gives ? cycles : 0);
      credit <= earned < most_credit ? earned : most_credit;
      now <= now + 1;
      if (takes) taken <= taken + 1;
      if (latency < 2) begin
        if (takes) aged <= aged + 1;
      end else begin
        if (takes) due.push_back(now + latency - 1);
        if (due.size() > 0 && due[0] <= now) begin
          aged <= aged + 1;
          void'(due.pop_front());
        end
      end
      peak <= peak_so_far;
      if (gives) begin
        given <= given + 1;
        need <= beats_for(id, given + 1, 0);
        limit <= next_limit;
        next_limit <= most_taken(id, given + 2);
      end
    end
  end

  final report(id, taken, given, in_ready, out_valid, peak_so_far, 0);
endmodule
