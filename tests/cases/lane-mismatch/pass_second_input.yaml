# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: y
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
      data_in_0: {from: y, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_relu
    verilog_parameters: {IN_SIZE: 2}
- name: add
  common:
    op: add
    args:
      data_in_0: {from: a, type: fixed, precision: [8, 3], shape: [1, 8]}
      data_in_1: {from: b, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    module: adder
    verilog_parameters: {IN_0_SIZE: 2, IN_1_SIZE: 2, OUT_SIZE: 2}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: add}
