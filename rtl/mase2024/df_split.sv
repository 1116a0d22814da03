// Stands for df_split in MASE's 2024 library.
`include "stub.svh"

module df_split #(
    `HWGATE_ROW_3D(DATA_IN_0, 16, 3, 4, 4),
    `HWGATE_TENSOR_3D_LIKE(DATA_OUT_0, 16, 3, DATA_IN_0),
    `HWGATE_TENSOR_3D_LIKE(DATA_OUT_1, 16, 3, DATA_IN_0),
    parameter IN_0_DEPTH = `HWGATE_BEATS(DATA_IN_0, 0)
) (
    `HWGATE_UNARY_PORTS,
    `HWGATE_OUT(data_out_1, DATA_OUT_1)
);
  `HWGATE_REQUIRE_SAME_PORT(DATA_OUT_0, DATA_IN_0)
  `HWGATE_REQUIRE_SAME_PORT(DATA_OUT_1, DATA_IN_0)
endmodule
