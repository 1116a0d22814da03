// Stands for fixed_softsign in MASE's 2024 library.
// The output port's width follows the input's fraction and ignores DATA_OUT_0_PRECISION_0.
`include "stub.svh"

module fixed_softsign #(
    `HWGATE_ROW(DATA_IN_0, 16, 8, 1, 8),
    localparam RESULT_WIDTH = 2 * DATA_IN_0_PRECISION_1 + 12,
    `HWGATE_ROW(DATA_OUT_0, RESULT_WIDTH, RESULT_WIDTH - 1, 1, 8)
) (
    `HWGATE_CLOCK,
    `HWGATE_IN(data_in_0, DATA_IN_0),
    `HWGATE_STREAM_OUT(data_out_0, RESULT_WIDTH, `HWGATE_LANES(DATA_OUT_0))
);
  `HWGATE_REQUIRE_SAME_LANES(DATA_OUT_0, DATA_IN_0)
endmodule
