version: 1
output_names: [scores, labels]  # expect-error[output-names]: has 1 output but 2 names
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
