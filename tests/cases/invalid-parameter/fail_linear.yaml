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
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
      weight: {type: fixed, precision: [8, 3], shape: [4, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 4]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_linear
    verilog_parameters:
      IN_SIZE: 2.5  # expect-error[invalid-parameter]: not 2.5
      IN_DEPTH: -4  # expect-error[invalid-parameter]: not -4
      PARALLELISM: null  # expect-error[invalid-parameter]: not null
      HAS_BIAS: 2  # expect-error[invalid-parameter]: must be 0 or 1
      BIAS_SIZE: two  # expect-error[invalid-parameter]: not 'two'
      IN_FRAC_WIDTH: half  # expect-error[invalid-parameter]: must be an integer, not 'half'
      MODE: {fast: true}  # expect-error[invalid-parameter]: a number, a string or a list of them
- name: out
  common:
    op: output
    args:
      data_in_0: {from: fc}
