version: 1
outputs: [y]
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [8]}
- name: y
  common:
    op: relu
    args:
      data_in_0: {from: x, type: float32, shape: [6], view: {offset: 2}}
    results:
      data_out_0: "?"
