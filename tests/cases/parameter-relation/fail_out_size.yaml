# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: fc
  common:
    op: linear
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
      weight: {type: fixed, precision: [8, 3], shape: [4, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 4]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_linear
    verilog_parameters: {IN_SIZE: 2, IN_DEPTH: 4, PARALLELISM: 2, OUT_SIZE: 4}  # expect-error[parameter-relation]: sets OUT_SIZE to 4, but PARALLELISM is 2
- name: out
  common:
    op: output
    args:
      data_in_0: {from: fc}
