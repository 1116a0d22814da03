// Stands for fixed_tanh in MASE's 2024 library.
`include "stub.svh"

module fixed_tanh #(
    `HWGATE_ROW(DATA_IN_0, 16, 8, 8, 1),
    `HWGATE_ROW(DATA_OUT_0, 16, 8, 8, 1),
    parameter DATA_IN_0_PRECISION_INT = DATA_IN_0_PRECISION_0 - DATA_IN_0_PRECISION_1
) (
    `HWGATE_UNARY_PORTS
);
  `HWGATE_REQUIRE_SAME_LANES(DATA_OUT_0, DATA_IN_0)
endmodule
