# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: fc
  common:
    op: linear
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}  # expect-error[unsupported-format]: computes in mxint
      weight: {type: fixed, precision: [8, 3], shape: [4, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 4]}
  hardware:
    toolchain: INTERNAL_RTL
    module: mxint_linear
    verilog_parameters:
      HAS_BIAS: 0
      DATA_IN_0_PARALLELISM_DIM_0: 2
- name: out
  common:
    op: output
    args:
      data_in_0: {from: fc}
