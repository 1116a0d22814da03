// Macros shared by the stubs. A stub is a black box: the parameters, defaults and ports of a real
// block, and assertions for the settings under which that block is certainly wrong.
//
// T is a tensor's parameter prefix (DATA_IN_0, WEIGHT), and NAME a stream's port (data_in_0).
`ifndef HWGATE_STUB_SVH
`define HWGATE_STUB_SVH

// Parameters. The arguments after T are the defaults.

`define HWGATE_FORMAT(T, WIDTH, FRAC) \
    parameter T``_PRECISION_0 = WIDTH, \
    parameter T``_PRECISION_1 = FRAC

`define HWGATE_AXIS(T, D, SIZE, LANES) \
    parameter T``_TENSOR_SIZE_DIM_``D = SIZE, \
    parameter T``_PARALLELISM_DIM_``D = LANES

// Axis D of T defaults to the same axis of SOURCE.
`define HWGATE_AXIS_LIKE(T, D, SOURCE) \
    `HWGATE_AXIS(T, D, SOURCE``_TENSOR_SIZE_DIM_``D, SOURCE``_PARALLELISM_DIM_``D)

`define HWGATE_TENSOR(T, WIDTH, FRAC, SIZE_0, LANES_0, SIZE_1, LANES_1) \
    `HWGATE_FORMAT(T, WIDTH, FRAC), \
    `HWGATE_AXIS(T, 0, SIZE_0, LANES_0), \
    `HWGATE_AXIS(T, 1, SIZE_1, LANES_1)

// A tensor that defaults to one row, with two axes or with three.
`define HWGATE_ROW(T, WIDTH, FRAC, SIZE, LANES) `HWGATE_TENSOR(T, WIDTH, FRAC, SIZE, LANES, 1, 1)

`define HWGATE_ROW_3D(T, WIDTH, FRAC, SIZE, LANES) \
    `HWGATE_ROW(T, WIDTH, FRAC, SIZE, LANES), \
    `HWGATE_AXIS(T, 2, 1, 1)

`define HWGATE_TENSOR_3D_LIKE(T, WIDTH, FRAC, SOURCE) \
    `HWGATE_FORMAT(T, WIDTH, FRAC), \
    `HWGATE_AXIS_LIKE(T, 0, SOURCE), \
    `HWGATE_AXIS_LIKE(T, 1, SOURCE), \
    `HWGATE_AXIS_LIKE(T, 2, SOURCE)

// A tensor with no usable defaults.
`define HWGATE_TENSOR_UNSET(T) `HWGATE_TENSOR(T, -1, -1, -1, -1, -1, -1)

// What the activations with an input FIFO have in common.
`define HWGATE_BUFFERED_ACTIVATION_PARAMETERS \
    `HWGATE_ROW(DATA_IN_0, 8, 4, 10, 1), \
    `HWGATE_ROW(DATA_OUT_0, 8, 4, 10, 1), \
    parameter IN_0_DEPTH = `HWGATE_BEATS(DATA_IN_0, 0)

// Derived values.

`define HWGATE_LANES(T) (T``_PARALLELISM_DIM_0 * T``_PARALLELISM_DIM_1)
`define HWGATE_BEATS(T, D) (T``_TENSOR_SIZE_DIM_``D / T``_PARALLELISM_DIM_``D)
`define HWGATE_DIVIDES(PART, WHOLE) ((PART) > 0 && (WHOLE) % ((PART) > 0 ? (PART) : 1) == 0)

// Ports.

`define HWGATE_CLOCK input logic clk, input logic rst
`define HWGATE_HANDSHAKE_IN(NAME) input logic NAME``_valid, output logic NAME``_ready
`define HWGATE_HANDSHAKE_OUT(NAME) output logic NAME``_valid, input logic NAME``_ready

`define HWGATE_STREAM_IN(NAME, WIDTH, LANES) \
    input logic [(WIDTH)-1:0] NAME[(LANES)-1:0], `HWGATE_HANDSHAKE_IN(NAME)

`define HWGATE_STREAM_OUT(NAME, WIDTH, LANES) \
    output logic [(WIDTH)-1:0] NAME[(LANES)-1:0], `HWGATE_HANDSHAKE_OUT(NAME)

`define HWGATE_IN(NAME, T) `HWGATE_STREAM_IN(NAME, T``_PRECISION_0, `HWGATE_LANES(T))
`define HWGATE_OUT(NAME, T) `HWGATE_STREAM_OUT(NAME, T``_PRECISION_0, `HWGATE_LANES(T))

// The mantissas and shared exponent of an mxint stream, without its handshake.
`define HWGATE_MXINT(DIRECTION, NAME, T) \
    DIRECTION logic [T``_PRECISION_0-1:0] m``NAME[`HWGATE_LANES(T)-1:0], \
    DIRECTION logic [T``_PRECISION_1-1:0] e``NAME

`define HWGATE_UNARY_PORTS \
    `HWGATE_CLOCK, `HWGATE_IN(data_in_0, DATA_IN_0), `HWGATE_OUT(data_out_0, DATA_OUT_0)

// Assertions.

`define HWGATE_REQUIRE_EQUAL(A, B) \
    initial assert (A == B) else $error(`"A is %0d, but must equal B, which is %0d`", A, B);

`define HWGATE_REQUIRE_POSITIVE(A) \
    initial assert (A > 0) else $error(`"A is %0d, but must be at least 1`", A);

`define HWGATE_REQUIRE_FLAG(A) \
    initial assert (A == 0 || A == 1) else $error(`"A is %0d, but must be 0 or 1`", A);

`define HWGATE_REQUIRE_MULTIPLE(WHOLE, PART) \
    initial assert (`HWGATE_DIVIDES(PART, WHOLE)) \
    else $error(`"WHOLE is %0d, but must be a multiple of PART, which is %0d`", WHOLE, PART);

`define HWGATE_REQUIRE_WHOLE_BEATS(T, D) \
    `HWGATE_REQUIRE_MULTIPLE(T``_TENSOR_SIZE_DIM_``D, T``_PARALLELISM_DIM_``D)

`define HWGATE_REQUIRE_WHOLE_TILES(T) \
    `HWGATE_REQUIRE_WHOLE_BEATS(T, 0) \
    `HWGATE_REQUIRE_WHOLE_BEATS(T, 1)

`define HWGATE_REQUIRE_SAME_LANES(T, OTHER) \
    initial assert (`HWGATE_LANES(T) == `HWGATE_LANES(OTHER)) \
    else $error(`"T has %0d lanes, but must have as many as OTHER, which has %0d`", \
                `HWGATE_LANES(T), `HWGATE_LANES(OTHER));

`define HWGATE_REQUIRE_SAME_PORT(T, OTHER) \
    `HWGATE_REQUIRE_EQUAL(T``_PRECISION_0, OTHER``_PRECISION_0) \
    `HWGATE_REQUIRE_SAME_LANES(T, OTHER)

// An mxint exponent is buffered in one more mantissa lane.
`define HWGATE_REQUIRE_EXPONENT_FITS(T) \
    initial assert (T``_PRECISION_1 <= T``_PRECISION_0) \
    else $error(`"the exponent of T has %0d bits, but must fit in a mantissa of %0d`", \
                T``_PRECISION_1, T``_PRECISION_0);

// These blocks do build with fewer lanes out than in, but then send the pieces of each input beat
// last piece first, which shuffles the tensor.
`define HWGATE_BUFFERED_ACTIVATION_CHECKS \
    `HWGATE_REQUIRE_SAME_LANES(DATA_OUT_0, DATA_IN_0) \
    `HWGATE_REQUIRE_POSITIVE(IN_0_DEPTH)

// A 2024 linear layer whose weight has these sizes and lanes along the input and output features.
// The output's own sizes are not read by the hardware, and the bias's only when it is replayed.
`define HWGATE_LINEAR_CHECKS(IN_SIZE, IN_LANES, OUT_SIZE, OUT_LANES, BIASED) \
    `HWGATE_REQUIRE_WHOLE_TILES(DATA_IN_0) \
    `HWGATE_REQUIRE_WHOLE_TILES(WEIGHT) \
    initial assert (DATA_IN_0_TENSOR_SIZE_DIM_0 == IN_SIZE) \
    else $error("the input has %0d features, but the weight is made for %0d", \
                DATA_IN_0_TENSOR_SIZE_DIM_0, IN_SIZE); \
    initial assert (DATA_IN_0_PARALLELISM_DIM_0 == IN_LANES) \
    else $error("an input beat has %0d features, but a weight beat is made for %0d", \
                DATA_IN_0_PARALLELISM_DIM_0, IN_LANES); \
    initial assert (`HWGATE_LANES(DATA_OUT_0) == OUT_LANES * DATA_IN_0_PARALLELISM_DIM_1 && \
                    (!(BIASED) || DATA_OUT_0_PARALLELISM_DIM_0 == OUT_LANES)) \
    else $error("an output beat has %0d rows of %0d, but the input and weight give %0d of %0d", \
                DATA_OUT_0_PARALLELISM_DIM_1, DATA_OUT_0_PARALLELISM_DIM_0, \
                DATA_IN_0_PARALLELISM_DIM_1, OUT_LANES); \
    if (BIASED) begin : g_bias \
      initial assert (`HWGATE_LANES(BIAS) == DATA_OUT_0_PARALLELISM_DIM_0) \
      else $error("the bias has %0d lanes, but an output beat has %0d features", \
                  `HWGATE_LANES(BIAS), DATA_OUT_0_PARALLELISM_DIM_0); \
      initial assert (BIAS_TENSOR_SIZE_DIM_0 == OUT_SIZE || \
                      DATA_IN_0_TENSOR_SIZE_DIM_1 <= DATA_IN_0_PARALLELISM_DIM_1) \
      else $error("the bias has %0d values, but the weight gives %0d features", \
                  BIAS_TENSOR_SIZE_DIM_0, OUT_SIZE); \
    end

// MASE's cast of a value, called WHAT in messages, between two formats. With no fraction in the
// result, values come out about four times too large. With no integer bit beside the sign in the
// source, widening the integer part corrupts at least half of all values, small ones included.
`define HWGATE_REQUIRE_CAST(WHAT, WIDTH, FRAC, TO_WIDTH, TO_FRAC) \
    initial assert ((TO_FRAC) != 0) \
    else $error(`"the WHAT is cast to a format with no fraction bits, which makes it about 4 times too large`"); \
    initial assert ((WIDTH) - (FRAC) > 1 || (TO_WIDTH) - (TO_FRAC) <= (WIDTH) - (FRAC)) \
    else $error(`"the WHAT has %0d fraction bits in a width of %0d, but is cast wrongly with more than %0d`", \
                FRAC, WIDTH, (WIDTH) - 2);

`endif
