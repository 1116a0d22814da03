# options: --no-rtl
version: 1
nodes:
- name: x_fixed
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 8], shape: [1, 8]}
- name: x_ufixed
  common:
    op: placeholder
    results:
      data_out_0: {type: ufixed, precision: [1, 0], shape: [1, 8]}
- name: x_integer
  common:
    op: placeholder
    results:
      data_out_0: {type: integer, precision: [8, 3], shape: [1, 8]}
- name: x_flexround
  common:
    op: placeholder
    results:
      data_out_0: {type: flexround, precision: [8, 3], shape: [1, 8]}
- name: x_logicnets
  common:
    op: placeholder
    results:
      data_out_0: {type: logicnets, precision: [2, 1], shape: [1, 8]}
- name: x_float
  common:
    op: placeholder
    results:
      data_out_0: {type: float, precision: [16], shape: [1, 8]}
- name: x_mxint_hardware
  common:
    op: placeholder
    results:
      data_out_0: {type: mxint_hardware, precision: [8, 4], shape: [1, 8]}
- name: x_binary
  common:
    op: placeholder
    results:
      data_out_0: {type: binary, precision: [1, false, true], shape: [1, 8]}
- name: x_binary_residual
  common:
    op: placeholder
    results:
      data_out_0: {type: binary_residual, precision: [32, 0, 1], shape: [1, 8]}
- name: x_ternary
  common:
    op: placeholder
    results:
      data_out_0: {type: ternary, precision: [2, true, null, null, null], shape: [1, 8]}
- name: x_lutnet
  common:
    op: placeholder
    results:
      data_out_0: {type: lutnet, precision: [1, true, 2, 1], shape: [1, 8]}
- name: x_minifloat_ieee
  common:
    op: placeholder
    results:
      data_out_0: {type: minifloat_ieee, precision: [8, 4, 7], shape: [1, 8]}
- name: x_minifloat_denorm
  common:
    op: placeholder
    results:
      data_out_0: {type: minifloat_denorm, precision: [8, 4, null], shape: [1, 8]}
- name: x_log
  common:
    op: placeholder
    results:
      data_out_0: {type: log, precision: [8, 7], shape: [1, 8]}
- name: x_block_fp
  common:
    op: placeholder
    results:
      data_out_0: {type: block_fp, precision: [8, 8, null, [1, 4]], shape: [1, 8]}
- name: x_block_minifloat
  common:
    op: placeholder
    results:
      data_out_0: {type: block_minifloat, precision: [8, 4, 8, [16]], shape: [1, 8]}
- name: x_block_log
  common:
    op: placeholder
    results:
      data_out_0: {type: block_log, precision: [8, 8, [16]], shape: [1, 8]}
- name: x_NA
  common:
    op: placeholder
    results:
      data_out_0: {type: NA, precision: [], shape: [1, 8]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: x_fixed}
      data_in_1: {from: x_ufixed}
      data_in_2: {from: x_integer}
      data_in_3: {from: x_flexround}
      data_in_4: {from: x_logicnets}
      data_in_5: {from: x_float}
      data_in_6: {from: x_mxint_hardware}
      data_in_7: {from: x_binary}
      data_in_8: {from: x_binary_residual}
      data_in_9: {from: x_ternary}
      data_in_10: {from: x_lutnet}
      data_in_11: {from: x_minifloat_ieee}
      data_in_12: {from: x_minifloat_denorm}
      data_in_13: {from: x_log}
      data_in_14: {from: x_block_fp}
      data_in_15: {from: x_block_minifloat}
      data_in_16: {from: x_block_log}
      data_in_17: {from: x_NA}
