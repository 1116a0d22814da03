version: 1
outputs: [y]
nodes:
- name: y
  common:
    op: placeholder
    results:
      data_out_0: {type: int8, shape: [3, 8], quantisation: {scale: [0.5, 0.25, 0.5], zero_point: 0}}
