// Stands for fixed_sigmoid in MASE's 2024 library.
`include "stub.svh"

module fixed_sigmoid #(
    `HWGATE_BUFFERED_ACTIVATION_PARAMETERS,
    parameter IN_PLACE = 0
) (
    `HWGATE_UNARY_PORTS
);
  `HWGATE_BUFFERED_ACTIVATION_CHECKS
endmodule
