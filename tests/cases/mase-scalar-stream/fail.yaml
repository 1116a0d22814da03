# options: --no-rtl
version: 1
flow: mase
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
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
      select: {type: <class 'int'>, precision: [32], shape: [1]}  # expect-error[mase-scalar-stream]: 'select' of 'item' is a scalar option, but MASE emits it as a stream
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: buffer
    verilog_parameters:
      DATA_IN_0_PRECISION_0: 8
      DATA_IN_0_TENSOR_SIZE_DIM_0: 8
      DATA_IN_0_PARALLELISM_DIM_0: 2
      DATA_OUT_0_PRECISION_0: 8
      DATA_OUT_0_PARALLELISM_DIM_0: 2
      SELECT_PRECISION_0: 32
- name: out
  common:
    op: output
    args:
      data_in_0: {from: item}
