version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: ufixed, precision: [8, 3], shape: [1, 8]}
- name: a
  common:
    op: custom
    args:
      data_in_0: {from: x, type: ufixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: ufixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    module: scale
    verilog_parameters: {GAIN: 3}
    interface:
      data_in_0: {lanes: 2}
      data_out_0: {lanes: 2}
- name: y
  common:
    op: output
    args:
      data_in_0: {from: a}
