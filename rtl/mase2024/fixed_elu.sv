// Stands for fixed_elu in MASE's 2024 library.
`include "stub.svh"

module fixed_elu #(
    `HWGATE_BUFFERED_ACTIVATION_PARAMETERS,
    parameter ALPHA = 0,
    parameter IN_PLACE = 0
) (
    `HWGATE_UNARY_PORTS
);
  `HWGATE_BUFFERED_ACTIVATION_CHECKS
endmodule
