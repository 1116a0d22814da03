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
    op: layer_norm
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
      table: a.mem
      inplace: false
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: norm
    verilog_parameters:
      DATA_IN_0_PRECISION_0: 8
      DATA_IN_0_PARALLELISM_DIM_0: 2
      DATA_OUT_0_PRECISION_0: 8
      DATA_OUT_0_PARALLELISM_DIM_0: 2
      INPLACE: true
      TABLE: b.mem  # expect-warning[parameter-mismatch]: sets TABLE to 'b.mem', but its 'table' is 'a.mem'
- name: out
  common:
    op: output
    args:
      data_in_0: {from: a}
