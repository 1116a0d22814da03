version: 1
limits: {tensor_elements: 64}
outputs: [y]
nodes:
- name: y
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [8, 9]}  # expect-error[limit-exceeded]: has 72 elements, but the limit is 64
