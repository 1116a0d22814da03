# An implicit node declares nothing.
# options: --no-rtl
version: 1
nodes:
- name: input-0
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: _relu$1
  common:
    op: relu
    args:
      data_in_0: {from: input-0, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_relu
    verilog_parameters: {IN_SIZE: 2}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: _relu$1}
