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
      data_in_0: {from: a, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_relu
    instance: a_inst  # expect-error[name-collision]: the instance of 'b' and the instance of 'a'
    verilog_parameters: {IN_SIZE: 2}
- name: c
  common:
    op: relu
    args:
      data_in_0: {from: b, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_relu
    instance: clk  # expect-error[name-collision]: the top level's clock
    verilog_parameters: {IN_SIZE: 2}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: c}
