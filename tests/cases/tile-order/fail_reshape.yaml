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
- name: v
  common:
    op: view
    args:
      data_in_0: {from: a, type: fixed, precision: [8, 3], shape: [4, 4]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [2, 8]}
  hardware: {is_implicit: true}
- name: b
  common:
    op: custom
    args:
      data_in_0: {from: v, type: fixed, precision: [8, 3], shape: [2, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [2, 8]}
  hardware:
    module: block
    verilog_parameters:
      DATA_IN_0_PARALLELISM_DIM_0: 2  # expect-error[tile-order]: expects 2x2 tiles of [2, 8] but gets the 2x2 tiles of [4, 4]
      DATA_IN_0_PARALLELISM_DIM_1: 2
- name: out
  common:
    op: output
    args:
      data_in_0: {from: b}
