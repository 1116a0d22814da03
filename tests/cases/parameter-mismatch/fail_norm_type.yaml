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
    op: rms_norm
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: norm  # expect-error[parameter-mismatch]: its NORM_TYPE defaults to LAYER_NORM
    verilog_parameters:
      DATA_IN_0_PRECISION_0: 8
      DATA_IN_0_PARALLELISM_DIM_0: 2
      DATA_OUT_0_PRECISION_0: 8
      DATA_OUT_0_PARALLELISM_DIM_0: 2
- name: b
  common:
    op: layer_norm
    args:
      data_in_0: {from: a, type: fixed, precision: [8, 3], shape: [1, 8]}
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
      NORM_TYPE: BATCH_NORM  # expect-error[parameter-mismatch]: set NORM_TYPE to LAYER_NORM
- name: out
  common:
    op: output
    args:
      data_in_0: {from: b}
