version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: &t {type: fixed, precision: [8, 3], shape: [1, 32]}
- name: split
  common: {op: fork, args: {data_in_0: {from: x, <<: *t}}, results: {data_out_0: *t, data_out_1: *t}}
  hardware:
    module: copy
    interface: {data_in_0: {lanes: 2}, data_out_0: {lanes: 2}, data_out_1: {lanes: 2}}
- name: slow
  common: {op: custom, args: {data_in_0: {from: split, <<: *t}}, results: {data_out_0: *t}}
  hardware:
    module: slow
    stream: {lookahead: 8, holds: 0, cycles: 100}
    interface: {data_in_0: {lanes: 2}, data_out_0: {lanes: 2}}
- name: sum
  common:
    op: add
    args: {data_in_0: {from: slow, <<: *t}, data_in_1: {from: split, from_result: 1, <<: *t}}
    results: {data_out_0: *t}
  hardware:
    module: adder
    stream: {lookahead: 1}
    interface: {data_in_0: {lanes: 2}, data_in_1: {lanes: 2, fifo_depth: 3}, data_out_0: {lanes: 2}}
- name: out
  common: {op: output, args: {data_in_0: {from: sum}}}
