version: 1
modules:
  swap:
    interface:
      data_in_0: {port: s_data, lanes: 1}
      data_out_0: {port: m_data, lanes: 1}
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: &pairs {type: ufixed, precision: [16, 0], shape: [1, 8]}
- name: a
  common: {op: custom, args: {data_in_0: {from: x}}, results: {data_out_0: *pairs}}
  hardware: {module: swap}
- name: b
  common: {op: custom, args: {data_in_0: {from: a}}, results: {data_out_0: *pairs}}
  hardware: {module: swap}
- name: y
  common: {op: output, args: {data_in_0: {from: b}}}
