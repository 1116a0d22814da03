# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: a
  common:
    op: custom
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    module: block
    verilog_parameters:
      DATA_IN_0_PARALLELISM_DIM_0: 2147483647  # expect-error[size-overflow]: multiply to more than 63 bits
      DATA_IN_0_PARALLELISM_DIM_1: 2147483647
      DATA_IN_0_PARALLELISM_DIM_2: 2147483647
- name: out
  common:
    op: output
    args:
      data_in_0: {from: a}
