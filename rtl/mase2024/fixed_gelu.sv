// Stands for fixed_gelu in MASE's 2024 library.
`include "stub.svh"

module fixed_gelu #(
    `HWGATE_BUFFERED_ACTIVATION_PARAMETERS,
    `HWGATE_AXIS(DATA_IN_0, 2, 1, 1),
    `HWGATE_AXIS(DATA_OUT_0, 2, 1, 1)
) (
    `HWGATE_UNARY_PORTS
);
  `HWGATE_BUFFERED_ACTIVATION_CHECKS
endmodule
