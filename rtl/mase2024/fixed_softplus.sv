// Stands for fixed_softplus in MASE's 2024 library.
`include "stub.svh"

module fixed_softplus #(
    `HWGATE_ROW(DATA_IN_0, 16, 1, 1, 1),
    `HWGATE_ROW(DATA_OUT_0, 2 * DATA_IN_0_PRECISION_0, 1, 1, 1),
    parameter INPLACE = 0
) (
    `HWGATE_UNARY_PORTS
);
  `HWGATE_REQUIRE_SAME_LANES(DATA_OUT_0, DATA_IN_0)

  initial assert (`HWGATE_LANES(DATA_IN_0) == 1)
  else $error("the input has %0d lanes, but all lanes share one result register, so only 1 works",
              `HWGATE_LANES(DATA_IN_0));
endmodule
