# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: &tensor {type: fixed, precision: [8, 3], shape: [1, 16]}
- name: sample
  common:
    op: custom
    args:
      data_in_0: {from: x, <<: *tensor}
    results: {data_out_0: *tensor}
  hardware:
    module: sample
    stream: {lookahead: 1}
    interface:
      data_in_0: {lanes: 1, ready: none}
      data_out_0: {lanes: 1, ready: none}
- name: filter
  common:
    op: custom
    args:
      data_in_0: {from: sample, <<: *tensor}
    results: {data_out_0: *tensor}
  hardware:
    module: filter
    stream: {lookahead: 1, cycles: 16}
    interface:
      data_in_0: {lanes: 1, ready: none}
      data_out_0: {lanes: 1, ready: none}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: filter}
