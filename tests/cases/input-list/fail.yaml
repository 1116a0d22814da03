version: 1
inputs: [x, x]  # expect-error[input-list]: lists 'x' as an input twice
outputs: [y]
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 8]}
- name: y
  common:
    op: relu
    args:
      data_in_0: {from: x}
    results:
      data_out_0: {type: float32, shape: [1, 8]}
