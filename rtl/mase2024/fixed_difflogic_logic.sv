// Stands for fixed_difflogic_logic in MASE's 2024 library.
// The three arrays have an entry per gate, so their defaults fit only a layer of four.
`include "stub.svh"

module fixed_difflogic_logic #(
    parameter DATA_IN_0_TENSOR_SIZE_DIM_0 = 4,
    parameter DATA_OUT_0_TENSOR_SIZE_DIM_0 = 4,
    localparam GATES = DATA_OUT_0_TENSOR_SIZE_DIM_0,
    localparam INDEX_WIDTH = $clog2(DATA_IN_0_TENSOR_SIZE_DIM_0),
    parameter [3:0] LAYER_OP_CODES[0:GATES-1] = '{0, 1, 6, 7},
    parameter [INDEX_WIDTH-1:0] IND_A[0:GATES-1] = '{0, 1, 2, 3},
    parameter [INDEX_WIDTH-1:0] IND_B[0:GATES-1] = '{3, 2, 1, 0}
) (
    `HWGATE_CLOCK,
    input logic [DATA_IN_0_TENSOR_SIZE_DIM_0-1:0] data_in_0,
    `HWGATE_HANDSHAKE_IN(data_in_0),
    output logic [GATES-1:0] data_out_0,
    `HWGATE_HANDSHAKE_OUT(data_out_0)
);
endmodule
