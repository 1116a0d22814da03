# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    mase_op: placeholder
    results:
      data_out: {type: fixed, precision: [8, 3], size: [1, 8]}
  hardware: {is_implicit: true, device_id: 0, max_parallelism: [4, 4, 4, 4]}
- name: fc
  common:
    mase_op: linear
    args:
      data_in: {from: x, type: fixed, precision: [8, 3], size: [1, 8]}
      weight: {type: fixed, precision: [8, 3], size: [4, 8]}
    results:
      data_out: {type: fixed, precision: [8, 3], size: [1, 4]}
  hardware:
    is_implicit: false
    device_id: -1
    toolchain: INTERNAL
    module: fixed_linear
    interface_parameters: {weight: {storage: BRAM, transpose: false}, data_in: {}}
    verilog_param: {HAS_BIAS: false, IN_0_SIZE: 2, IN_0_DEPTH: 4, PARALLELISM: 2, OUT_0_SIZE: 2}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: fc}
