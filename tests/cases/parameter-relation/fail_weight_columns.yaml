# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: fc
  common:
    op: linear
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
      weight: {type: fixed, precision: [8, 3], shape: [4, 8]}
      bias: {type: fixed, precision: [8, 3], shape: [1, 4]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 4]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_linear
    interface: {weight: {storage: BRAM}, bias: {storage: BRAM}}
    verilog_parameters:
      DATA_IN_0_PRECISION_0: 8
      DATA_IN_0_TENSOR_SIZE_DIM_0: 8
      DATA_IN_0_TENSOR_SIZE_DIM_1: 1
      DATA_IN_0_PARALLELISM_DIM_0: 2
      DATA_IN_0_PARALLELISM_DIM_1: 1
      WEIGHT_PRECISION_0: 8
      WEIGHT_TENSOR_SIZE_DIM_0: 8
      WEIGHT_TENSOR_SIZE_DIM_1: 4
      WEIGHT_PARALLELISM_DIM_0: 4  # expect-error[parameter-relation]: sets WEIGHT_PARALLELISM_DIM_0 to 4 but DATA_IN_0_PARALLELISM_DIM_0 to 2
      WEIGHT_PARALLELISM_DIM_1: 2
      BIAS_PRECISION_0: 8
      BIAS_TENSOR_SIZE_DIM_0: 4
      BIAS_TENSOR_SIZE_DIM_1: 1
      BIAS_PARALLELISM_DIM_0: 2
      BIAS_PARALLELISM_DIM_1: 1
      DATA_OUT_0_PRECISION_0: 8
      DATA_OUT_0_TENSOR_SIZE_DIM_0: 4
      DATA_OUT_0_TENSOR_SIZE_DIM_1: 1
      DATA_OUT_0_PARALLELISM_DIM_0: 2
      DATA_OUT_0_PARALLELISM_DIM_1: 1
- name: out
  common:
    op: output
    args:
      data_in_0: {from: fc}
