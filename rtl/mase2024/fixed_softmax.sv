// Stands for fixed_softmax in MASE's 2024 library.
`include "stub.svh"

module fixed_softmax #(
    `HWGATE_BUFFERED_ACTIVATION_PARAMETERS,
    parameter OUT_0_DEPTH = `HWGATE_BEATS(DATA_OUT_0, 0),
    `HWGATE_FORMAT(DATA_INTERMEDIATE_0, DATA_IN_0_PRECISION_0, DATA_IN_0_PRECISION_1),
    parameter IN_PLACE = 0
) (
    `HWGATE_UNARY_PORTS
);
  `HWGATE_BUFFERED_ACTIVATION_CHECKS
  // The sum is taken over whole output beats.
  `HWGATE_REQUIRE_WHOLE_BEATS(DATA_OUT_0, 0)
endmodule
