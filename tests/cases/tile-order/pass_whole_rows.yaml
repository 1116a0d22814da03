# Tiles of whole rows carry elements in plain order.
# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [4, 2]}
- name: a
  common:
    op: custom
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [4, 2]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [4, 2]}
  hardware:
    module: block
    verilog_parameters:
      DATA_OUT_0_PARALLELISM_DIM_0: 2
      DATA_OUT_0_PARALLELISM_DIM_1: 2
- name: flat
  common:
    op: flatten
    args:
      data_in_0: {from: a, type: fixed, precision: [8, 3], shape: [4, 2]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [8]}
  hardware: {is_implicit: true}
- name: b
  common:
    op: custom
    args:
      data_in_0: {from: flat, type: fixed, precision: [8, 3], shape: [8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [8]}
  hardware:
    module: block
    interface: {data_in_0: {lanes: 4}, data_out_0: {lanes: 4}}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: b}
