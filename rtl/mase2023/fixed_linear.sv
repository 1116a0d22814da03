// Stands for fixed_linear in MASE's 2023 library.
`include "stub.svh"

module fixed_linear #(
    parameter HAS_BIAS = 0,
    parameter PARALLELISM = 2,
    parameter IN_WIDTH = 32,
    parameter IN_FRAC_WIDTH = 0,
    parameter IN_SIZE = 4,
    parameter IN_DEPTH = 3,
    parameter WEIGHT_WIDTH = 16,
    parameter WEIGHT_FRAC_WIDTH = 0,
    parameter WEIGHT_SIZE = PARALLELISM * IN_SIZE,
    localparam SUM_WIDTH = IN_WIDTH + WEIGHT_WIDTH + $clog2(IN_SIZE) + $clog2(IN_DEPTH),
    parameter OUT_WIDTH = SUM_WIDTH + HAS_BIAS,
    parameter OUT_FRAC_WIDTH = IN_FRAC_WIDTH + WEIGHT_FRAC_WIDTH,
    parameter OUT_SIZE = PARALLELISM,
    parameter BIAS_WIDTH = 32,
    parameter BIAS_FRAC_WIDTH = 0,
    parameter BIAS_SIZE = OUT_SIZE
) (
    `HWGATE_CLOCK,
    `HWGATE_STREAM_IN(data_in, IN_WIDTH, IN_SIZE),
    `HWGATE_STREAM_IN(weight, WEIGHT_WIDTH, WEIGHT_SIZE),
    `HWGATE_STREAM_IN(bias, BIAS_WIDTH, BIAS_SIZE),
    `HWGATE_STREAM_OUT(data_out, OUT_WIDTH, OUT_SIZE)
);
  `HWGATE_REQUIRE_POSITIVE(IN_SIZE)
  `HWGATE_REQUIRE_POSITIVE(IN_DEPTH)
  `HWGATE_REQUIRE_POSITIVE(PARALLELISM)
  `HWGATE_REQUIRE_EQUAL(WEIGHT_SIZE, IN_SIZE * PARALLELISM)
  `HWGATE_REQUIRE_EQUAL(OUT_SIZE, PARALLELISM)

  if (HAS_BIAS == 1) begin : g_bias
    `HWGATE_REQUIRE_EQUAL(BIAS_SIZE, PARALLELISM)
    `HWGATE_REQUIRE_CAST(bias, BIAS_WIDTH, BIAS_FRAC_WIDTH, SUM_WIDTH, IN_FRAC_WIDTH + WEIGHT_FRAC_WIDTH)
  end
endmodule
