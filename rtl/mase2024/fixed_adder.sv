// Stands for fixed_adder in MASE's 2024 library.
`include "stub.svh"

module fixed_adder #(
    `HWGATE_ROW_3D(DATA_IN_0, 16, 3, 4, 4),
    `HWGATE_ROW_3D(DATA_IN_1, 16, 3, 4, 4),
    `HWGATE_TENSOR_3D_LIKE(DATA_OUT_0, 16, 3, DATA_IN_0)
) (
    `HWGATE_UNARY_PORTS,
    `HWGATE_IN(data_in_1, DATA_IN_1)
);
  `HWGATE_REQUIRE_SAME_LANES(DATA_IN_1, DATA_IN_0)
  `HWGATE_REQUIRE_SAME_LANES(DATA_OUT_0, DATA_IN_0)

  initial assert (DATA_IN_0_PRECISION_1 == DATA_IN_1_PRECISION_1)
  else $error("the inputs have %0d and %0d fraction bits, but are added without being aligned",
              DATA_IN_0_PRECISION_1, DATA_IN_1_PRECISION_1);

  localparam WIDEST = DATA_IN_1_PRECISION_0 > DATA_IN_0_PRECISION_0 ? DATA_IN_1_PRECISION_0 : DATA_IN_0_PRECISION_0;
  `HWGATE_REQUIRE_CAST(sum, WIDEST + 1, DATA_IN_0_PRECISION_1, DATA_OUT_0_PRECISION_0, DATA_OUT_0_PRECISION_1)
endmodule
