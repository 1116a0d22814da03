// Stands for fixed_hardshrink in MASE's 2024 library.
`include "stub.svh"

module fixed_hardshrink #(
    `HWGATE_ROW(DATA_IN_0, 8, 4, 10, 1),
    `HWGATE_ROW(DATA_OUT_0, 8, 4, 10, 1),
    parameter LAMBDA = 0.5,
    parameter FX_LAMBDA = $rtoi(2 ** DATA_IN_0_PRECISION_1 * LAMBDA)
) (
    `HWGATE_UNARY_PORTS
);
  `HWGATE_REQUIRE_SAME_LANES(DATA_OUT_0, DATA_IN_0)
endmodule
