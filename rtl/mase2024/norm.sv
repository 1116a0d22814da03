// Stands for norm in MASE's 2024 library.
// All three streams take their lanes from the input's DIM_0 and DIM_1.
`include "stub.svh"

module norm #(
    `HWGATE_TENSOR_UNSET(DATA_IN_0),
    `HWGATE_AXIS(DATA_IN_0, 2, -1, -1),
    `HWGATE_AXIS(DATA_IN_0, 3, -1, -1),
    `HWGATE_TENSOR_UNSET(WEIGHT),
    `HWGATE_TENSOR_UNSET(DATA_OUT_0),
    `HWGATE_AXIS(DATA_OUT_0, 2, -1, -1),
    `HWGATE_AXIS(DATA_OUT_0, 3, -1, -1),
    parameter NORM_TYPE = "LAYER_NORM",
    parameter ISQRT_LUT_MEMFILE = "",
    parameter SCALE_LUT_MEMFILE = "",
    parameter SHIFT_LUT_MEMFILE = "",
    parameter MEM_ID = 0
) (
    `HWGATE_CLOCK,
    `HWGATE_IN(data_in_0, DATA_IN_0),
    `HWGATE_STREAM_IN(weight, WEIGHT_PRECISION_0, `HWGATE_LANES(DATA_IN_0)),
    `HWGATE_STREAM_OUT(data_out_0, DATA_OUT_0_PRECISION_0, `HWGATE_LANES(DATA_IN_0))
);
  // Untyped strings are bit vectors as long as their text.
  /* verilator lint_off WIDTH */
  localparam IS_BATCH = NORM_TYPE == "BATCH_NORM";
  localparam IS_INSTANCE = NORM_TYPE == "INSTANCE_NORM";
  localparam IS_RMS = NORM_TYPE == "RMS_NORM";
  localparam IS_GROUPED = NORM_TYPE == "LAYER_NORM" || NORM_TYPE == "GROUP_NORM";
  localparam HAS_ISQRT_TABLE = ISQRT_LUT_MEMFILE != "";
  localparam HAS_SCALE_TABLE = SCALE_LUT_MEMFILE != "";
  /* verilator lint_on WIDTH */

  initial assert (IS_BATCH || IS_INSTANCE || IS_RMS || IS_GROUPED)
  else $error("NORM_TYPE must be BATCH_NORM, LAYER_NORM, INSTANCE_NORM, GROUP_NORM or RMS_NORM");

  `HWGATE_REQUIRE_WHOLE_TILES(DATA_IN_0)

  initial assert (IS_INSTANCE || DATA_IN_0_TENSOR_SIZE_DIM_2 > 0)
  else $error("DATA_IN_0_TENSOR_SIZE_DIM_2 is %0d, but counts the channels and must be at least 1",
              DATA_IN_0_TENSOR_SIZE_DIM_2);

  initial assert (DATA_OUT_0_PRECISION_0 > 0 && DATA_OUT_0_PRECISION_1 >= 0 &&
                  DATA_OUT_0_PRECISION_1 <= DATA_OUT_0_PRECISION_0)
  else $error("the output cannot have %0d fraction bits in a width of %0d",
              DATA_OUT_0_PRECISION_1, DATA_OUT_0_PRECISION_0);

  initial assert (IS_BATCH || HAS_ISQRT_TABLE)
  else $error("ISQRT_LUT_MEMFILE is not set, so the inverse square root table is never loaded");

  initial assert (!IS_BATCH || HAS_SCALE_TABLE)
  else $error("SCALE_LUT_MEMFILE is not set, so the table of scales is never loaded");

  // The real block does not hand the weight's format on to its RMS unit.
  initial assert (!IS_RMS || (WEIGHT_PRECISION_0 == 8 && WEIGHT_PRECISION_1 == 2))
  else $error("the weight has precision [%0d, %0d], but RMS_NORM always reads it as [8, 2]",
              WEIGHT_PRECISION_0, WEIGHT_PRECISION_1);
endmodule
