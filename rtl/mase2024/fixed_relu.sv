// Stands for fixed_relu in MASE's 2024 library.
`include "stub.svh"

module fixed_relu #(
    `HWGATE_ROW(DATA_IN_0, 8, 3, 8, 1),
    `HWGATE_ROW(DATA_OUT_0, 8, 3, 8, 1),
    parameter INPLACE = 0
) (
    `HWGATE_UNARY_PORTS
);
  `HWGATE_REQUIRE_SAME_PORT(DATA_OUT_0, DATA_IN_0)
  `HWGATE_REQUIRE_EQUAL(DATA_OUT_0_PRECISION_1, DATA_IN_0_PRECISION_1)
endmodule
