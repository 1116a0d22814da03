# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 16]}
- name: split
  common:
    op: fork
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 16]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 16]}
      data_out_1: {type: fixed, precision: [8, 3], shape: [1, 16]}
  hardware:
    toolchain: EXTERNAL_RTL
    module: split
    verilog_parameters: {DATA_IN_0_PARALLELISM_DIM_0: 1}
- name: slow
  common:
    op: custom
    args:
      data_in_0: {from: split, type: fixed, precision: [8, 3], shape: [1, 16]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 16]}
  hardware:
    toolchain: EXTERNAL_RTL
    module: slow
    stream: {lookahead: 12}
    verilog_parameters: {DATA_IN_0_PARALLELISM_DIM_0: 1, DATA_OUT_0_PARALLELISM_DIM_0: 1}
- name: act
  common:
    op: batch_norm
    args:
      data_in_0: {from: split, from_result: data_out_1, type: fixed, precision: [8, 3], shape: [1, 16]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 16]}
  hardware:
    toolchain: INTERNAL_RTL
    module: norm
    verilog_parameters:
      NORM_TYPE: BATCH_NORM
      DATA_IN_0_PARALLELISM_DIM_0: 1
      DATA_OUT_0_PARALLELISM_DIM_0: 1
- name: add
  common:
    op: add
    args:
      data_in_0: {from: slow, type: fixed, precision: [8, 3], shape: [1, 16]}
      data_in_1: {from: act, type: fixed, precision: [8, 3], shape: [1, 16]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 16]}
  hardware:
    toolchain: EXTERNAL_RTL
    module: adder
    stream: {lookahead: 1, holds: 0}
    interface:
      data_in_1: {fifo_depth: 10}  # expect-warning[possible-deadlock]: to 'fifo_depth: 11'
- name: out
  common:
    op: output
    args:
      data_in_0: {from: add}
