# options: --no-rtl
version: 1
flow: mase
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
- name: a_data_in_0  # expect-error[name-collision]: a control wire of 'a_data_in_0' and a wire of 'a'
  common:
    op: relu
    args:
      data_in_0: {from: a, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: HLS
    module: block
- name: out
  common:
    op: output
    args:
      data_in_0: {from: a_data_in_0}
