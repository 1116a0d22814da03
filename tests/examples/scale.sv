module scale #(
    parameter int GAIN = 1
) (
    input  logic [7:0] data_in_0[2],
    input  logic data_in_0_valid,
    output logic data_in_0_ready,
    output logic [7:0] data_out_0[2],
    output logic data_out_0_valid,
    input  logic data_out_0_ready
);
  initial assert (GAIN > 0) else $fatal(1, "GAIN must be positive");

  always_comb for (int i = 0; i < 2; i++) data_out_0[i] = data_in_0[i] * 8'(GAIN);
  assign data_out_0_valid = data_in_0_valid;
  assign data_in_0_ready = data_out_0_ready;
endmodule
