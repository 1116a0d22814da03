# Each is one finding, and none brings others after it.
# options: --no-rtl
version: 1
nodes:
- common:  # expect-error[missing-field]: has no 'name'
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: a  # expect-error[missing-field]: 'a' has no 'common'
- name: b
  common: {}  # expect-error[missing-field]: 'b' has no 'op'
- name: c
  common:
    op: placeholder
    results:
      data_out_0: {precision: [8, 3], shape: [8]}  # expect-error[missing-field]: has no 'type'
- name: d
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3]}  # expect-error[missing-field]: has no 'shape'
- name: e
  common:
    op: placeholder
    results:
      data_out_0: {}  # expect-error[missing-field]: has no 'type' and no 'shape'
- name: relu
  common:
    op: relu
    args:
      data_in_0: {from: b, type: fixed, precision: [8, 3], shape: [1, 8]}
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
      data_in_0: {}  # expect-error[missing-field]: 'data_in_0' of 'out' has no 'from'
