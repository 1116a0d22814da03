# The result and the bias agree, so the weight is blamed.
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
      weight: {type: fixed, precision: [8, 3], shape: [6, 8]}  # expect-error[operand-shape]: 'weight' of 'fc' is [6, 8]
      bias: {type: fixed, precision: [8, 3], shape: [4]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 4]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: fc}
