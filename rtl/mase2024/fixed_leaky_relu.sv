// Stands for fixed_leaky_relu in MASE's 2024 library.
`include "stub.svh"

module fixed_leaky_relu #(
    `HWGATE_ROW(DATA_IN_0, 8, 1, 8, 4),
    `HWGATE_ROW(DATA_OUT_0, 16, 8, 8, 4),
    `HWGATE_FORMAT(NEGATIVE_SLOPE, 8, 7),
    parameter NEGATIVE_SLOPE_VALUE = 1,
    parameter INPLACE = 0
) (
    `HWGATE_UNARY_PORTS
);
  `HWGATE_REQUIRE_SAME_PORT(DATA_OUT_0, DATA_IN_0)
  `HWGATE_REQUIRE_EQUAL(DATA_OUT_0_PRECISION_1, DATA_IN_0_PRECISION_1)
  `HWGATE_REQUIRE_EQUAL(NEGATIVE_SLOPE_PRECISION_0, DATA_IN_0_PRECISION_0)
  `HWGATE_REQUIRE_EQUAL(NEGATIVE_SLOPE_PRECISION_1, DATA_IN_0_PRECISION_1)

  initial assert (DATA_IN_0_PARALLELISM_DIM_1 == 1)
  else $error("DATA_IN_0_PARALLELISM_DIM_1 is %0d, but only the first row of a beat is computed",
              DATA_IN_0_PARALLELISM_DIM_1);
endmodule
