version: 1
outputs: [y]
nodes:
- name: a
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 8]}
- name: b
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 8]}
- name: y
  common:
    op: add
    args:
      data_in_0: {from: a}
      data_in_1: {from: b}
    results:
      data_out_0: {type: float32, shape: [1, 8]}
