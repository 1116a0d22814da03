version: 1
outputs: [y]
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [4, 4]}
- name: y
  common:
    op: relu
    args:
      data_in_0: {from: x, type: float32, shape: [2, 2], strides: [4, 1], view: {offset: [2, 3]}}  # expect-warning[view-overrun]: at offset 11
    results:
      data_out_0: "?"
