# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: item
  common:
    op: getitem
    args:
      data_in_0: null
      data_in_1: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: buffer
    verilog_parameters:
      DATA_IN_1_PRECISION_0: 8
      DATA_IN_1_TENSOR_SIZE_DIM_0: 8
      DATA_IN_1_PARALLELISM_DIM_0: 2
      DATA_OUT_0_PRECISION_0: 8
      DATA_OUT_0_PARALLELISM_DIM_0: 2
      SELECT: 1
- name: out
  common:
    op: output
    args:
      data_in_0: {from: item}
