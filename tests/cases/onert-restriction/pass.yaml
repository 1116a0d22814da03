# options: --profile onert
version: 1
outputs: [y]
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 8]}
- name: y
  common:
    op: tflite.ELU
    args:
      data_in_0: {from: x}
    results:
      data_out_0: {type: float32, shape: [1, 8]}
