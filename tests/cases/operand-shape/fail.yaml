# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: fc
  common:
    op: linear
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
      weight: {type: fixed, precision: [8, 3], shape: [8, 4]}  # expect-error[operand-shape]: a weight is [output features, input features]
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 4]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: fc}
