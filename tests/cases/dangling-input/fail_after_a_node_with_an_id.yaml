version: 1
outputs: [y]
nodes:
- id: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 8]}
- id: y
  common:
    op: relu
    args:
      data_in_0: {from: z}  # expect-error[dangling-input]: did you mean 'x'?
    results:
      data_out_0: {type: float32, shape: [1, 8]}
