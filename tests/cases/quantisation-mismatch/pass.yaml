version: 1
outputs: [y]
nodes:
- name: a
  common:
    op: placeholder
    results:
      data_out_0: {type: int8, shape: [4], quantisation: {scale: 0.5, zero_point: 0}}
- name: b
  common:
    op: placeholder
    results:
      data_out_0: {type: int8, shape: [4], quantisation: {scale: 0.5, zero_point: 0}}
- name: y
  common:
    op: tflite.CONCATENATION
    args:
      data_in_0: {from: a}
      data_in_1: {from: b}
    results:
      data_out_0: {type: int8, shape: [8], quantisation: {scale: 0.5, zero_point: 0}}
