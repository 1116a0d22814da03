# options: --profile oxfuse
version: 1
outputs: [y]
nodes:
- name: y
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 8]}
