# h + h
# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: h
  common:
    op: relu
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}  # expect-error[unforked-fanout]: several consumers
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_relu
    verilog_parameters: {IN_SIZE: 2}
- name: add
  common:
    op: add
    args:
      data_in_0: {from: h, type: fixed, precision: [8, 3], shape: [1, 8]}
      data_in_1: {from: h, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_adder
    verilog_parameters:
      DATA_IN_0_PARALLELISM_DIM_0: 2
      DATA_IN_1_PARALLELISM_DIM_0: 2
- name: out
  common:
    op: output
    args:
      data_in_0: {from: add}
