version: 1
nodes:
- name: x
  common:
    op: placeholder
    results: &results
      data_out_0: &tensor {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: a
  common: {op: custom, args: {data_in_0: {from: x, <<: *tensor}}, results: *results}
  hardware: {module: scale, verilog_parameters: {GAIN: 3}}
- name: b
  common: {op: custom, args: {data_in_0: {from: a, <<: *tensor}}, results: *results}
  hardware: {module: scale, verilog_parameters: {GAIN: 5}}
- name: y
  common: {op: output, args: {data_in_0: {from: b}}}
