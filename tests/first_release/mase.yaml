version: 1
name: mlp
flow: mase
nodes:
- name: x
  common:
    mase_op: placeholder
    results:
      data_out: {type: fixed, precision: [8, 3], size: [1, 16]}
- name: fc1
  common:
    mase_op: linear
    args:
      data_in: {from: x, type: fixed, precision: [8, 3], shape: [1, 16]}
      weight: {type: integer, precision: [8, 6], shape: [8, 16], signed: true}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  software:
    args: {weight: {stat: {}}}
    results: {data_out_0: {stat: {}}}
  hardware:
    is_implicit: false
    toolchain: INTERNAL_RTL
    module: fixed_linear
    interface_parameters:
      weight: {storage: BRAM}
    verilog_param: {HAS_BIAS: 0, IN_SIZE: "4", IN_DEPTH: 4, PARALLELISM: 2, IN_WIDTH: 8, IN_FRAC_WIDTH: 3}
- name: flat
  common:
    mase_op: view
    args:
      data_in_0: {from: fc1}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware: {is_implicit: true}
- name: relu1
  common:
    mase_op: relu
    args:
      data_in_0: {from: flat, type: fixed, precision: [8, 3], shape: [1, 8]}
      inplace: false
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_relu
    verilog_parameters:
      DATA_IN_0_PRECISION_0: 8
      DATA_IN_0_PRECISION_1: 3
      DATA_IN_0_TENSOR_SIZE_DIM_0: 8
      DATA_IN_0_PARALLELISM_DIM_0: 4
      DATA_OUT_0_PRECISION_0: 8
      DATA_OUT_0_PARALLELISM_DIM_0: 4
- name: out
  common:
    mase_op: output
    args:
      data_in_0: {from: relu1}
