version: 1
nodes:
- name: x
  common:
    op: placeholder
    results: &results
      data_out_0: &tensor {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: split
  common:
    op: fork
    args: {data_in_0: {from: x, <<: *tensor}}
    results: {data_out_0: *tensor, data_out_1: *tensor}
  hardware:
    module: split
    interface: {data_in_0: &one {lanes: 1}, data_out_0: *one, data_out_1: *one}
- name: pick
  common:
    op: custom
    args: {data_in_0: {from: split}, data_in_1: {from: split, from_result: 1}}
    results: *results
  hardware:
    module: pick
    interface: {data_in_0: *one, data_in_1: *one, data_out_0: *one}
- name: y
  common: {op: output, args: {data_in_0: {from: pick}}}
