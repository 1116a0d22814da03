// Takes every beat, and times the frames.
module hwgate_sim_sink
  import hwgate_sim_pkg::*;
(
    input  logic clk,
    input  logic rst,
    input  int   id,
    input  logic in_valid,
    output logic in_ready,
    output logic busy
);
  /*verilator no_inline_module*/
  longint beats_in, taken, elapsed, frame_cycles;

  assign in_ready = 1;
  assign busy = in_valid;

  always_ff @(posedge clk) begin
    if (rst) begin
      beats_in <= figure_of(id, BeatsIn);
      taken <= 0;
      elapsed <= 1;
      frame_cycles <= 0;
    end else begin
      elapsed <= elapsed + 1;
      if (in_valid) taken <= taken + 1;
      if (in_valid && (taken + 1) % beats_in == 0) begin
        frame_cycles <= elapsed;
        elapsed <= 1;
      end
    end
  end

  final report(id, taken, 0, in_ready, 0, 0, frame_cycles);
endmodule
