version: 1
outputs: [y]
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [4]}
- name: y
  common:
    op: relu
    args:
      data_in_0: {from: x, type: float32, shape: [9, 4], strides: [0, 1], view: {offset: 0}}
    results:
      data_out_0: "?"
