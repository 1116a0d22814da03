# options: --profile onert
version: 1
outputs: [y]
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: int8, shape: [1, 8]}
- name: y
  common:
    op: tflite.ELU
    args:
      data_in_0: {from: x}  # expect-error[onert-restriction]: tflite.ELU takes float32
    results:
      data_out_0: {type: int8, shape: [1, 8]}
