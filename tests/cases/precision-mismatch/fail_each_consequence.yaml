# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: a
  common:
    op: custom
    args:
      data_in_0: {from: x, type: fixed, precision: [12, 3], shape: [1, 8]}  # expect-error[precision-mismatch]: 8 bits would be wired to 12
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: y
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: b
  common:
    op: custom
    args:
      data_in_0: {from: y, type: fixed, precision: [8, 2], shape: [1, 8]}  # expect-error[precision-mismatch]: 2 times too large
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: z
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [64, 0], shape: [1, 8]}
- name: c
  common:
    op: custom
    args:
      data_in_0: {from: z, type: fixed, precision: [64, 40], shape: [1, 8]}  # expect-error[precision-mismatch]: 2^40 times too small
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: w
  common:
    op: placeholder
    results:
      data_out_0: {type: minifloat_ieee, precision: [8, 4, 7], shape: [1, 8]}
- name: d
  common:
    op: custom
    args:
      data_in_0: {from: w, type: minifloat_ieee, precision: [8, 5, 7], shape: [1, 8]}  # expect-error[precision-mismatch]: read with another meaning
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: a}
      data_in_1: {from: b}
      data_in_2: {from: c}
      data_in_3: {from: d}
