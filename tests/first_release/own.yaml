version: 1
flow: generic
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: ufixed, precision: [8, 0], shape: [1, 32]}
- name: slow
  common:
    op: custom
    args:
      data_in_0: {from: x, from_result: data_out_0, type: fixed, signed: false, precision: [8, 0], shape: [1, 32]}
    results:
      data_out_0: {type: ufixed, precision: [8, 0], shape: [1, 32]}
  hardware:
    toolchain: EXTERNAL_RTL
    module: stage
    instance: u_slow
    dependence_files: [stage.sv]
    verilog_parameters: {GAIN: 3, MODE: fast, "[3:0] CODES [0:1]": [1, 2]}
    stream: {lookahead: 4, holds: 2, cycles: 100}
    interface:
      data_in_0: {port: s_dat, valid: s_go, ready: s_ok, lanes: 2, fifo_depth: 0}
      data_out_0: {port: m_dat, valid: m_go, ready: m_ok, lanes: 2}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: slow, from_result: 0}
