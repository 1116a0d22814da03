version: 1
outputs: [y]
nodes:
- name: y
  common:
    op: constant
    results:
      data_out_0: {type: int32, shape: [2, 2], data: [1, 2, 3]}  # expect-error[constant-size]: holds 3 elements, but its shape [2, 2] has 4
