# options: --profile glow
version: 1
outputs: [y]
nodes:
- name: y
  common:
    op: placeholder
    results:
      data_out_0: {type: int32, shape: [1, 8]}
