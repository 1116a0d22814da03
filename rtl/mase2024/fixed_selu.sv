// Stands for fixed_selu in MASE's 2024 library.
`include "stub.svh"

module fixed_selu #(
    `HWGATE_ROW(DATA_IN_0, 16, 8, 8, 1),
    `HWGATE_ROW(DATA_OUT_0, 19, 8, 8, 1),
    parameter DATA_IN_0_PRECISION_INT = DATA_IN_0_PRECISION_0 - DATA_IN_0_PRECISION_1 - 1,
    parameter SCALE_PRECISION_1 = 16,
    parameter ALPHA_PRECISION_1 = 16,
    parameter INPLACE = 0
) (
    `HWGATE_UNARY_PORTS
);
  `HWGATE_REQUIRE_SAME_LANES(DATA_OUT_0, DATA_IN_0)

  initial assert (DATA_IN_0_PRECISION_1 >= 4)
  else $error("the input has %0d fraction bits, but the exponential needs at least 4 to compile",
              DATA_IN_0_PRECISION_1);
endmodule
