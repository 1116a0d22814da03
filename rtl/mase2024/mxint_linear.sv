// Stands for mxint_linear in MASE's 2024 library.
// PRECISION_0 is the width of a mantissa, and PRECISION_1 that of the exponent a beat shares.
`include "stub.svh"

module mxint_linear #(
    parameter HAS_BIAS = 1,
    `HWGATE_TENSOR(DATA_IN_0, 16, 3, 20, 4, 20, 4),
    `HWGATE_TENSOR(WEIGHT, 16, 3, 20, 4, 20, 4),
    localparam PRODUCT_WIDTH = DATA_IN_0_PRECISION_0 + WEIGHT_PRECISION_0,
    `HWGATE_FORMAT(DATA_OUT_0, PRODUCT_WIDTH + $clog2(DATA_IN_0_TENSOR_SIZE_DIM_0) + HAS_BIAS,
                   DATA_IN_0_PRECISION_1 + WEIGHT_PRECISION_1),
    `HWGATE_AXIS(DATA_OUT_0, 0, WEIGHT_TENSOR_SIZE_DIM_1, WEIGHT_PARALLELISM_DIM_1),
    `HWGATE_AXIS_LIKE(DATA_OUT_0, 1, DATA_IN_0),
    `HWGATE_ROW(BIAS, 16, 3, DATA_OUT_0_TENSOR_SIZE_DIM_0, DATA_OUT_0_PARALLELISM_DIM_0)
) (
    `HWGATE_CLOCK,
    `HWGATE_MXINT(input, data_in_0, DATA_IN_0),
    `HWGATE_HANDSHAKE_IN(data_in_0),
    `HWGATE_MXINT(input, weight, WEIGHT),
    `HWGATE_HANDSHAKE_IN(weight),
    `HWGATE_MXINT(input, bias, BIAS),
    `HWGATE_HANDSHAKE_IN(bias),
    `HWGATE_MXINT(output, data_out_0, DATA_OUT_0),
    `HWGATE_HANDSHAKE_OUT(data_out_0)
);
  `HWGATE_LINEAR_CHECKS(WEIGHT_TENSOR_SIZE_DIM_0, WEIGHT_PARALLELISM_DIM_0,
                        WEIGHT_TENSOR_SIZE_DIM_1, WEIGHT_PARALLELISM_DIM_1, HAS_BIAS != 0)

  // The bias buffer is built even without a bias.
  `HWGATE_REQUIRE_EXPONENT_FITS(DATA_IN_0)
  `HWGATE_REQUIRE_EXPONENT_FITS(WEIGHT)
  `HWGATE_REQUIRE_EXPONENT_FITS(BIAS)
endmodule
