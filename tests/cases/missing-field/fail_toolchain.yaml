# options: --no-rtl
version: 1
flow: mase
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: relu
  common:
    op: relu
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:  # expect-error[missing-field]: 'relu' has no 'toolchain'
    module: fixed_relu
    verilog_parameters: {IN_SIZE: 2}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: relu}
