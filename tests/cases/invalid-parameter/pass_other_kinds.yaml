# Only sizes, widths and lanes have to be integers.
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
      IN_SIZE: 2
      MODE: FAST
      INPLACE: false
      UNUSED: null
      TAPS: [1, 2]
      GAIN: 0.5
- name: out
  common:
    op: output
    args:
      data_in_0: {from: a}
