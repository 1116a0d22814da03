# The edge and the result are not reported as well.
# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [2, 8]}
- name: a
  common:
    op: relu
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [2]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [2, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_relu
    verilog_parameters:
      DATA_IN_0_TENSOR_SIZE_DIM_0: 8  # expect-error[parameter-mismatch]: but its 'data_in_0' is [2]
      DATA_IN_0_TENSOR_SIZE_DIM_1: 2
      DATA_IN_0_PARALLELISM_DIM_0: 4
- name: out
  common:
    op: output
    args:
      data_in_0: {from: a}
