version: 1
nodes:
- name: x
  common:
    op: placeholder
    results: &results
      data_out_0: &tensor {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: slice
  common: {op: fifo, args: {data_in_0: {from: x, <<: *tensor}}, results: *results}
  hardware:
    module: relay
    interface:
      data_in_0: {protocol: axis, port: s, lanes: 1}
      data_out_0: {protocol: axis, port: m, lanes: 1}
- name: y
  common: {op: output, args: {data_in_0: {from: slice}}}
