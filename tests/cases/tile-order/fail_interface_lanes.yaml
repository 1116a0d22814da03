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
- name: b
  common:
    op: custom
    args:
      data_in_0: {from: a, type: fixed, precision: [8, 3], shape: [4, 4]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [4, 4]}
  hardware:
    module: block
    interface: {data_in_0: {lanes: 4}, data_out_0: {lanes: 4}}  # expect-warning[tile-order]: 'lanes' is taken to mean elements in plain order
- name: out
  common:
    op: output
    args:
      data_in_0: {from: b}
