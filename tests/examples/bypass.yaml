version: 1
nodes:
- name: x
  common:
    op: placeholder
    results: &results
      data_out_0: &tensor {type: fixed, precision: [8, 3], shape: [1, 16]}
- name: split
  common:
    op: fork
    args: {data_in_0: {from: x, <<: *tensor}}
    results: {data_out_0: *tensor, data_out_1: *tensor}
  hardware: {module: split, interface: {data_in_0: {lanes: 1}}}
- name: slow
  common: {op: custom, args: {data_in_0: {from: split, <<: *tensor}}, results: *results}
  hardware:
    module: slow
    interface: {data_in_0: {lanes: 1}, data_out_0: {lanes: 1}}
    stream: {lookahead: 12}
- name: add
  common:
    op: add
    args:
      data_in_0: {from: slow, <<: *tensor}
      data_in_1: {from: split, from_result: data_out_1, <<: *tensor}
    results: *results
  hardware:
    module: adder
    interface: {data_in_1: {fifo_depth: 12}}
- name: y
  common: {op: output, args: {data_in_0: {from: add}}}
