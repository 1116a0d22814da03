// Stands for fixed_relu in MASE's 2023 library.
// Both streams are sized by IN_WIDTH and IN_SIZE; the OUT parameters have no effect.
`include "stub.svh"

module fixed_relu #(
    parameter IN_WIDTH = 8,
    parameter IN_FRAC_WIDTH = 0,
    parameter IN_SIZE = 8,
    parameter OUT_WIDTH = 8,
    parameter OUT_FRAC_WIDTH = 0,
    parameter OUT_SIZE = 0
) (
    `HWGATE_CLOCK,
    `HWGATE_STREAM_IN(data_in, IN_WIDTH, IN_SIZE),
    `HWGATE_STREAM_OUT(data_out, IN_WIDTH, IN_SIZE)
);
  `HWGATE_REQUIRE_POSITIVE(IN_SIZE)
endmodule
