# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: ["?", 8]}
- name: y
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: add
  common:
    op: add
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: ["?", 8]}
      data_in_1: {from: y, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: ["?", 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_adder
    verilog_parameters:
      DATA_IN_0_PARALLELISM_DIM_0: 2
      DATA_IN_1_PARALLELISM_DIM_0: 2
- name: out
  common:
    op: output
    args:
      data_in_0: {from: add}
