version: 1
outputs: [y]
nodes:
- name: c
  common:
    op: placeholder
    results:
      data_out_0: {type: bool, shape: []}
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 8]}
- name: y
  common:
    op: if
    args:
      data_in_0: {from: c}
      data_in_1: {from: x}
      then: keep
      else: keep
    results:
      data_out_0: {type: float32, shape: [1, 8]}
subgraphs:
- name: keep
  outputs: [v]
  nodes:
  - name: v
    common:
      op: placeholder
      results:
        data_out_0: {type: float32, shape: [1, 8]}
