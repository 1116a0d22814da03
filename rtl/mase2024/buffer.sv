// Stands for buffer in MASE's 2024 library.
// It has one input port, data_in_0, which SELECT sizes from DATA_IN_0 or from DATA_IN_1.
`include "stub.svh"

module buffer #(
    parameter SELECT = 0,
    `HWGATE_ROW_3D(DATA_IN_0, 16, 3, 4, 4),
    `HWGATE_ROW_3D(DATA_IN_1, 16, 3, 4, 4),
    `HWGATE_TENSOR_3D_LIKE(DATA_OUT_0, 16, 3, DATA_IN_0),
    parameter IN_0_DEPTH_DIM_0 = `HWGATE_BEATS(DATA_IN_0, 0),
    parameter IN_0_DEPTH_DIM_1 = `HWGATE_BEATS(DATA_IN_0, 1),
    parameter IN_1_DEPTH_DIM_0 = `HWGATE_BEATS(DATA_IN_1, 0),
    parameter IN_1_DEPTH_DIM_1 = `HWGATE_BEATS(DATA_IN_1, 1),
    parameter CHOSEN_DEPTH_DIM_0 = SELECT != 0 ? IN_1_DEPTH_DIM_0 : IN_0_DEPTH_DIM_0,
    parameter CHOSEN_DEPTH_DIM_1 = SELECT != 0 ? IN_1_DEPTH_DIM_1 : IN_0_DEPTH_DIM_1,
    localparam WIDTH = SELECT != 0 ? DATA_IN_1_PRECISION_0 : DATA_IN_0_PRECISION_0,
    localparam LANES = SELECT != 0 ? `HWGATE_LANES(DATA_IN_1) : `HWGATE_LANES(DATA_IN_0)
) (
    `HWGATE_CLOCK,
    `HWGATE_STREAM_IN(data_in_0, WIDTH, LANES),
    `HWGATE_OUT(data_out_0, DATA_OUT_0)
);
  initial assert (DATA_OUT_0_PRECISION_0 == WIDTH && `HWGATE_LANES(DATA_OUT_0) == LANES)
  else $error("the output has %0d lanes of %0d bits, but the selected input has %0d of %0d",
              `HWGATE_LANES(DATA_OUT_0), DATA_OUT_0_PRECISION_0, LANES, WIDTH);

  initial assert (CHOSEN_DEPTH_DIM_0 > 0 && CHOSEN_DEPTH_DIM_1 > 0)
  else $error("the buffer holds %0d x %0d beats, so it never takes one",
              CHOSEN_DEPTH_DIM_0, CHOSEN_DEPTH_DIM_1);
endmodule
