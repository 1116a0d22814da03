# options: --no-rtl
version: 1
flow: mase
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [4, 4]}
- name: first
  common:
    op: custom
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [4, 4]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [4, 4]}
  hardware:
    toolchain: INTERNAL_RTL
    module: block
    verilog_parameters:
      DATA_IN_0_PRECISION_0: 8
      DATA_IN_0_PARALLELISM_DIM_0: 2
      DATA_OUT_0_PRECISION_0: 8
      DATA_OUT_0_PARALLELISM_DIM_0: 2
- name: last
  common:
    op: custom
    args:
      data_in_0: {from: first, type: fixed, precision: [8, 3], shape: [4, 4]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [4, 4]}
  hardware:
    toolchain: INTERNAL_RTL
    module: block
    verilog_parameters:
      DATA_IN_0_PRECISION_0: 8
      DATA_IN_0_PARALLELISM_DIM_0: 2
      DATA_OUT_0_PRECISION_0: 8
      DATA_OUT_0_PARALLELISM_DIM_0: 2
- name: out
  common:
    op: output
    args:
      data_in_0: {from: last}
