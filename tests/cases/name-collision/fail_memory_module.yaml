# MASE names a weight's memory after its node.
# options: --no-rtl
version: 1
flow: mase
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: fixed
  common:
    op: custom
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
      relu: {type: fixed, precision: [8, 3], shape: [1, 8]}  # expect-error[name-collision]: a module that the graph uses are both 'fixed_relu'
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: block
- name: b
  common:
    op: relu
    args:
      data_in_0: {from: fixed, type: fixed, precision: [8, 3], shape: [1, 8]}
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
      data_in_0: {from: b}
