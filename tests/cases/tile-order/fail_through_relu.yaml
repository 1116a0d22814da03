# The relu passes on the order that it was given.
# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [4, 4]}
- name: a
  common:
    op: custom
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [4, 4]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [4, 4]}
  hardware:
    module: block
    verilog_parameters:
      DATA_OUT_0_PARALLELISM_DIM_0: 2
      DATA_OUT_0_PARALLELISM_DIM_1: 2
- name: relu
  common:
    op: relu
    args:
      data_in_0: {from: a, type: fixed, precision: [8, 3], shape: [4, 4]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [4, 4]}
  hardware:
    module: block
    verilog_parameters:
      DATA_IN_0_PARALLELISM_DIM_0: 4
      DATA_IN_0_PARALLELISM_DIM_1: 1
      DATA_OUT_0_PARALLELISM_DIM_0: 4
      DATA_OUT_0_PARALLELISM_DIM_1: 1
- name: b
  common:
    op: custom
    args:
      data_in_0: {from: relu, type: fixed, precision: [8, 3], shape: [4, 4]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [4, 4]}
  hardware:
    module: block
    verilog_parameters:
      DATA_IN_0_PARALLELISM_DIM_0: 4  # expect-error[tile-order]: 'b' expects 1x4 tiles but gets the 2x2 tiles of 'a'
      DATA_IN_0_PARALLELISM_DIM_1: 1
- name: out
  common:
    op: output
    args:
      data_in_0: {from: b}
