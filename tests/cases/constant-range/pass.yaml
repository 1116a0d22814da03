version: 1
outputs: [gains]
nodes:
- name: gains
  common:
    op: constant
    results:
      data_out_0:
        type: int8
        shape: [3]
        data: [1, 64, 127]
