// Stands for fixed_logsigmoid in MASE's 2024 library.
// IN_PALCE is how the real block spells it.
`include "stub.svh"

module fixed_logsigmoid #(
    `HWGATE_BUFFERED_ACTIVATION_PARAMETERS,
    parameter IN_PALCE = 0
) (
    `HWGATE_UNARY_PORTS
);
  `HWGATE_BUFFERED_ACTIVATION_CHECKS
endmodule
