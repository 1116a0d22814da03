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
  hardware: yes  # expect-error[invalid-field]: 'hardware' in 'a' must be a mapping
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
    is_implicit: perhaps  # expect-error[invalid-field]: must be true or false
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
    verilog_parameters: [2]  # expect-error[invalid-field]: 'verilog_parameters' in 'c' must be a mapping
- name: d
  common:
    op: relu
    args:
      data_in_0: {from: c, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_relu
    interface: {data_in_0: {fifo_depth: -1}}  # expect-error[invalid-field]: a count of beats, 0 or more
    dependence_files: a.sv  # expect-error[invalid-field]: a list of paths
    verilog_parameters: {IN_SIZE: 2}
- name: e
  common:
    op: custom
    args:
      data_in_0: {from: d, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    module: block
    interface: {data_in_0: {lanes: 0}}  # expect-error[invalid-field]: an integer from 1
    verilog_parameters:
      CODES: [1]
      '[3:0] CODES [0:0]': [1]  # expect-error[invalid-field]: sets the parameter CODES twice
- name: out
  common:
    op: output
    args:
      data_in_0: {from: e}
