# options: --no-rtl
version: 1
nodes:
- name: a
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [0, 0], shape: [1, 8]}  # expect-error[invalid-precision]: at least 1
- name: b
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, -1], shape: [1, 8]}  # expect-error[invalid-precision]: [8, -1], which the type fixed does not allow
- name: c
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [65537, 0], shape: [1, 8]}  # expect-error[invalid-precision]: at most 65536
- name: d
  common:
    op: placeholder
    results:
      data_out_0: {type: float, precision: [24], shape: [1, 8]}  # expect-error[invalid-precision]: 16, 32 or 64 bits
- name: e
  common:
    op: placeholder
    results:
      data_out_0: {type: mxint, precision: [8, 0], shape: [1, 8]}  # expect-error[invalid-precision]: the exponent's width
- name: out
  common:
    op: output
    args:
      data_in_0: {from: a}
      data_in_1: {from: b}
      data_in_2: {from: c}
      data_in_3: {from: d}
      data_in_4: {from: e}
