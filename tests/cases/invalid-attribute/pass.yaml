version: 1
outputs: [y]
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [2, 3, 4]}
- name: y
  common:
    op: permute
    args:
      data_in_0: {from: x}
      perm: [0, 2, 1]
    results:
      data_out_0: {type: float32, shape: [2, 4, 3]}
