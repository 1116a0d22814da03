# A linear layer and a ReLU, with the metadata that hwgate.mase.dump takes from a MaseGraph.
version: 1
name: mlp
nodes:
- name: x
  common:
    mase_op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 16]}
  hardware: {is_implicit: true}
- name: fc1
  common:
    mase_op: linear
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 16]}
      weight: {type: fixed, precision: [8, 6], shape: [8, 16]}
    results:
      data_out_0: {type: fixed, precision: [8, 5], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_linear
    interface:
      weight: {storage: BRAM}
    verilog_param:
      DATA_IN_0_PRECISION_0: 8
      DATA_IN_0_PRECISION_1: 3
      DATA_IN_0_TENSOR_SIZE_DIM_0: 16
      DATA_IN_0_PARALLELISM_DIM_0: 4
      DATA_IN_0_TENSOR_SIZE_DIM_1: 1
      DATA_IN_0_PARALLELISM_DIM_1: 1
      WEIGHT_PRECISION_0: 8
      WEIGHT_PRECISION_1: 6
      WEIGHT_TENSOR_SIZE_DIM_0: 16
      WEIGHT_PARALLELISM_DIM_0: 4
      WEIGHT_TENSOR_SIZE_DIM_1: 8
      WEIGHT_PARALLELISM_DIM_1: 4
      DATA_OUT_0_PRECISION_0: 8
      DATA_OUT_0_PRECISION_1: 5
      DATA_OUT_0_TENSOR_SIZE_DIM_0: 8
      DATA_OUT_0_PARALLELISM_DIM_0: 4
      DATA_OUT_0_TENSOR_SIZE_DIM_1: 1
      DATA_OUT_0_PARALLELISM_DIM_1: 1
- name: relu1
  common:
    mase_op: relu
    args:
      data_in_0: {from: fc1, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_relu
    verilog_param:
      DATA_IN_0_PRECISION_0: 8
      DATA_IN_0_PRECISION_1: 3
      DATA_IN_0_TENSOR_SIZE_DIM_0: 8
      DATA_IN_0_PARALLELISM_DIM_0: 4
      DATA_IN_0_TENSOR_SIZE_DIM_1: 1
      DATA_IN_0_PARALLELISM_DIM_1: 1
      DATA_OUT_0_PRECISION_0: 8
      DATA_OUT_0_PRECISION_1: 3
      DATA_OUT_0_TENSOR_SIZE_DIM_0: 8
      DATA_OUT_0_PARALLELISM_DIM_0: 4
      DATA_OUT_0_TENSOR_SIZE_DIM_1: 1
      DATA_OUT_0_PARALLELISM_DIM_1: 1
- name: output
  common:
    mase_op: output
    args:
      data_in_0: {from: relu1}
  hardware: {is_implicit: true}
