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
      data_in_0: {from: x}
    results:
      data_out_0: {type: float32, shape: [8], view: {of: x, offset: 1}}  # expect-warning[view-overrun]: 'x' holds only float32 [8]
