// Stands for fixed_softshrink in MASE's 2024 library.
`include "stub.svh"

module fixed_softshrink #(
    `HWGATE_BUFFERED_ACTIVATION_PARAMETERS,
    parameter LAMBDA = 0.5,
    parameter INPLACE = 0
) (
    `HWGATE_UNARY_PORTS
);
  `HWGATE_BUFFERED_ACTIVATION_CHECKS
endmodule
