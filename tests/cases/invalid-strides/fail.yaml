version: 1
outputs: [y]
nodes:
- name: y
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [2, 3, 4], strides: [4, 1]}  # expect-error[invalid-strides]: has 2 strides
