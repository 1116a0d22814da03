// Stands for fixed_hardswish in MASE's 2024 library.
// The zeros among the output's defaults are the real block's.
`include "stub.svh"

module fixed_hardswish #(
    `HWGATE_TENSOR(DATA_IN_0, 8, 4, 8, 1, 4, 1),
    `HWGATE_TENSOR(DATA_OUT_0, 8, 4, 0, 1, 0, 0),
    parameter INPLACE = 0
) (
    `HWGATE_UNARY_PORTS
);
  `HWGATE_REQUIRE_SAME_LANES(DATA_OUT_0, DATA_IN_0)

  initial assert (`HWGATE_LANES(DATA_IN_0) <= DATA_IN_0_TENSOR_SIZE_DIM_0)
  else $error("the input has %0d lanes, but there is working storage for only one row of %0d",
              `HWGATE_LANES(DATA_IN_0), DATA_IN_0_TENSOR_SIZE_DIM_0);
endmodule
