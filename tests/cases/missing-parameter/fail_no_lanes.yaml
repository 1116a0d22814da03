# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: relu
  common:
    op: relu
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:  # expect-error[missing-parameter]: does not set IN_SIZE or DATA_IN_0_PARALLELISM_DIM_0
    toolchain: INTERNAL_RTL
    module: fixed_relu
- name: out
  common:
    op: output
    args:
      data_in_0: {from: relu}
