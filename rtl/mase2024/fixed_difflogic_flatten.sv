// Stands for fixed_difflogic_flatten in MASE's 2024 library.
`include "stub.svh"

module fixed_difflogic_flatten #(
    parameter DATA_IN_0_TENSOR_SIZE_DIM_0 = 2,
    parameter DATA_IN_0_TENSOR_SIZE_DIM_1 = 2,
    parameter DATA_OUT_0_TENSOR_SIZE_DIM_0 = 4,
    localparam COLUMNS = DATA_IN_0_TENSOR_SIZE_DIM_0,
    localparam ROWS = DATA_IN_0_TENSOR_SIZE_DIM_1
) (
    `HWGATE_CLOCK,
    input logic [COLUMNS-1:0] data_in_0[0:ROWS-1],
    `HWGATE_HANDSHAKE_IN(data_in_0),
    output logic [ROWS*COLUMNS-1:0] data_out_0,
    `HWGATE_HANDSHAKE_OUT(data_out_0)
);
  // The real block spaces the rows by the row count instead of the row length.
  initial assert (ROWS == COLUMNS || ROWS == 1)
  else $error("the input has %0d rows of %0d, but only a square or a single row is flattened right",
              ROWS, COLUMNS);
endmodule
