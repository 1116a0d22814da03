# clean.yaml with four mistakes. Verilog emitted from it would give wrong numbers.
version: 1
name: mlp
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 16]}

- name: fc1
  common:
    op: linear
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 16]}
      weight: {type: fixed, precision: [8, 6], shape: [8, 16]}
      bias: {type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_linear
    verilog_parameters: {HAS_BIAS: 0, IN_SIZE: 4, IN_DEPTH: 4, PARALLELISM: 2}

- name: relu1
  common:
    op: relu
    args:
      data_in_0: {from: fc1, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_relu
    verilog_parameters: {IN_SIZE: 2, OUT_SIZE: 2}

- name: fc2
  common:
    op: linear
    args:
      data_in_0: {from: relu1, type: fixed, precision: [8, 5], shape: [1, 8]}
      weight: {type: fixed, precision: [8, 6], shape: [4, 8]}
    results:
      data_out_0: {type: fixed, precision: [16, 6], shape: [1, 4]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_linear
    verilog_parameters: {HAS_BIAS: 0, IN_SIZE: 4, IN_DEPTH: 2, PARALLELISM: 3}

- name: out
  common:
    op: output
    args:
      data_in_0: {from: fc2}
