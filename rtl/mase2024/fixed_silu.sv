// Stands for fixed_silu in MASE's 2024 library.
`include "stub.svh"

module fixed_silu #(
    `HWGATE_BUFFERED_ACTIVATION_PARAMETERS,
    parameter IN_PLACE = 0
) (
    `HWGATE_UNARY_PORTS
);
  `HWGATE_BUFFERED_ACTIVATION_CHECKS
endmodule
