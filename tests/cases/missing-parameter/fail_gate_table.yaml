# options: --no-rtl
version: 1
flow: mase
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float, precision: [32], shape: [1, 4]}
- name: _1
  common:
    op: user_defined_module
    args:
      data_in_0: {from: x, type: float, precision: [32], shape: [1, 4]}
    results:
      data_out_0: {type: float, precision: [32], shape: [1, 2]}
  hardware:  # expect-error[missing-parameter]: '_1' does not set IND_B
    toolchain: INTERNAL_RTL
    module: fixed_difflogic_logic
    verilog_parameters:
      DATA_IN_0_TENSOR_SIZE_DIM_0: 4
      DATA_OUT_0_TENSOR_SIZE_DIM_0: 2
      '[3:0] LAYER_OP_CODES [0:1]': [6, 15]
      '[$clog2(4)-1:0] IND_A [0:1]': [0, 3]
- name: out
  common:
    op: output
    args:
      data_in_0: {from: _1}
