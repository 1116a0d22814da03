// Stands for fixed_difflogic_groupsum in MASE's 2024 library.
`include "stub.svh"

module fixed_difflogic_groupsum #(
    parameter DATA_IN_0_TENSOR_SIZE_DIM_0 = 4,
    parameter DATA_OUT_0_TENSOR_SIZE_DIM_0 = 2,
    localparam GROUPS = DATA_OUT_0_TENSOR_SIZE_DIM_0,
    localparam COUNT_WIDTH = $clog2(DATA_IN_0_TENSOR_SIZE_DIM_0 / (GROUPS > 0 ? GROUPS : 1)) + 1
) (
    `HWGATE_CLOCK,
    input logic [DATA_IN_0_TENSOR_SIZE_DIM_0-1:0] data_in_0,
    `HWGATE_HANDSHAKE_IN(data_in_0),
    output logic [COUNT_WIDTH-1:0] data_out_0[0:GROUPS-1],
    `HWGATE_HANDSHAKE_OUT(data_out_0)
);
  `HWGATE_REQUIRE_MULTIPLE(DATA_IN_0_TENSOR_SIZE_DIM_0, DATA_OUT_0_TENSOR_SIZE_DIM_0)
endmodule
