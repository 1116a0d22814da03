# options: --no-rtl --pass hardware
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: a
  common:
    op: relu
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_relu
    verilog_parameters: {IN_SIZE: 2}
- name: b
  common:
    op: relu
    args:
      data_in_0: {from: a, type: fixed, precision: [8, 5], shape: [1, 8]}  # expect-error[precision-mismatch]
    results:
      data_out_0: {type: fixed, precision: [8, 5], shape: [1, 8]}
  software: {args: {gain: {}}}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_relu
    verilog_parameters: {IN_SIZE: 4}  # expect-error[lane-mismatch]: reads 4 lanes
- name: out
  common:
    op: output
    args:
      data_in_0: {from: b}
