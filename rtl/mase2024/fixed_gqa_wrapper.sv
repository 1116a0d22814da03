// Stands for fixed_gqa_wrapper in MASE's 2024 library.
// The real block builds all four projections from the query weight's parameters.
`include "stub.svh"

module fixed_gqa_wrapper #(
    parameter NUM_HEADS = -1,
    parameter NUM_GROUPS = -1,
    parameter WEIGHTS_PRE_TRANSPOSED = -1,
    parameter HAS_BIAS = -1,
    `HWGATE_TENSOR_UNSET(DATA_IN_0),
    `HWGATE_AXIS(DATA_IN_0, 2, -1, -1),
    `HWGATE_TENSOR_UNSET(Q_PROJECTION_WEIGHT),
    `HWGATE_TENSOR_UNSET(K_PROJECTION_WEIGHT),
    `HWGATE_TENSOR_UNSET(V_PROJECTION_WEIGHT),
    `HWGATE_TENSOR_UNSET(O_PROJECTION_WEIGHT),
    `HWGATE_TENSOR_UNSET(DATA_OUT_0),
    `HWGATE_AXIS(DATA_OUT_0, 2, -1, -1),
    localparam TILE_LANES = `HWGATE_LANES(DATA_IN_0),
    localparam IN_LANES = TILE_LANES * DATA_IN_0_PARALLELISM_DIM_2,
    localparam OUT_LANES = `HWGATE_LANES(DATA_OUT_0) * DATA_OUT_0_PARALLELISM_DIM_2
) (
    `HWGATE_CLOCK,
    `HWGATE_STREAM_IN(data_in_0, DATA_IN_0_PRECISION_0, IN_LANES),
    `HWGATE_IN(q_projection_weight, Q_PROJECTION_WEIGHT),
    `HWGATE_IN(k_projection_weight, K_PROJECTION_WEIGHT),
    `HWGATE_IN(v_projection_weight, V_PROJECTION_WEIGHT),
    `HWGATE_IN(o_projection_weight, O_PROJECTION_WEIGHT),
    `HWGATE_STREAM_OUT(data_out_0, DATA_OUT_0_PRECISION_0, OUT_LANES)
);
  // Projections: square weights in square tiles.
  `HWGATE_REQUIRE_FLAG(WEIGHTS_PRE_TRANSPOSED)
  `HWGATE_REQUIRE_EQUAL(Q_PROJECTION_WEIGHT_TENSOR_SIZE_DIM_0, DATA_IN_0_TENSOR_SIZE_DIM_0)
  `HWGATE_REQUIRE_EQUAL(Q_PROJECTION_WEIGHT_TENSOR_SIZE_DIM_1, DATA_IN_0_TENSOR_SIZE_DIM_0)
  `HWGATE_REQUIRE_EQUAL(Q_PROJECTION_WEIGHT_PARALLELISM_DIM_0, DATA_IN_0_PARALLELISM_DIM_0)
  `HWGATE_REQUIRE_EQUAL(Q_PROJECTION_WEIGHT_PARALLELISM_DIM_1, DATA_IN_0_PARALLELISM_DIM_0)
  `HWGATE_REQUIRE_SAME_PORT(K_PROJECTION_WEIGHT, Q_PROJECTION_WEIGHT)
  `HWGATE_REQUIRE_SAME_PORT(V_PROJECTION_WEIGHT, Q_PROJECTION_WEIGHT)
  `HWGATE_REQUIRE_SAME_PORT(O_PROJECTION_WEIGHT, Q_PROJECTION_WEIGHT)
  `HWGATE_REQUIRE_EQUAL(DATA_OUT_0_PRECISION_0, DATA_IN_0_PRECISION_0)

  initial assert (IN_LANES == TILE_LANES && OUT_LANES == TILE_LANES)
  else $error("the input has %0d lanes and the output %0d, but each must be one input tile of %0d",
              IN_LANES, OUT_LANES, TILE_LANES);

  // Heads.
  `HWGATE_REQUIRE_MULTIPLE(NUM_HEADS, NUM_GROUPS)

  initial assert (`HWGATE_DIVIDES(NUM_HEADS * DATA_IN_0_PARALLELISM_DIM_0, DATA_IN_0_TENSOR_SIZE_DIM_0))
  else $error("%0d features do not split into %0d heads made of whole beats of %0d",
              DATA_IN_0_TENSOR_SIZE_DIM_0, NUM_HEADS, DATA_IN_0_PARALLELISM_DIM_0);

  // Grouping shrinks DIM_0 of the key and value weights. That is the output features only when they
  // are transposed; otherwise it is the input features, which then no longer match the input.
  initial assert (WEIGHTS_PRE_TRANSPOSED != 0 || NUM_GROUPS == NUM_HEADS)
  else $error("%0d heads in %0d groups need WEIGHTS_PRE_TRANSPOSED = 1, or the key and value weights do not fit the input",
              NUM_HEADS, NUM_GROUPS);

  // Softmax along the sequence.
  `HWGATE_REQUIRE_WHOLE_BEATS(DATA_IN_0, 1)

  initial assert (DATA_IN_0_TENSOR_SIZE_DIM_1 > 1)
  else $error("the sequence length is %0d, but the softmax needs at least 2",
              DATA_IN_0_TENSOR_SIZE_DIM_1);

  initial assert ((DATA_IN_0_PARALLELISM_DIM_1 & (DATA_IN_0_PARALLELISM_DIM_1 - 1)) == 0)
  else $error("DATA_IN_0_PARALLELISM_DIM_1 is %0d, but the softmax needs a power of two",
              DATA_IN_0_PARALLELISM_DIM_1);

  initial assert (DATA_IN_0_PRECISION_1 < DATA_IN_0_PRECISION_0)
  else $error("the input has %0d fraction bits in a width of %0d, but the softmax needs an integer bit",
              DATA_IN_0_PRECISION_1, DATA_IN_0_PRECISION_0);
endmodule
