# options: --no-rtl
version: 1
nodes:
- name: a
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, batch]}  # expect-error[invalid-field]: must be a list of integers, not [1, 'batch']
- name: b
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: 8}  # expect-error[invalid-field]: must be a list of integers, not 8
- name: c
  common:
    op: placeholder
    results:
      data_out_0: {type: mxint, precision: [8], shape: [1, 8]}  # expect-error[invalid-field]: [mantissa, exponent]
- name: d
  common:
    op: placeholder
    results:
      data_out_0: {type: float, precision: [wide], shape: [1, 8]}  # expect-error[invalid-field]: a list that starts with the width
- name: e
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8], signed: maybe}  # expect-error[invalid-field]: must be true or false
- name: f
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8], size: [1, 4]}  # expect-error[invalid-field]: both 'shape' and 'size'
- name: g
  common:
    op: placeholder
    results:
      data_out_0: 8  # expect-error[invalid-field]: must be a mapping
- name: h
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8.5]}  # expect-error[invalid-field]: not [1, 8.5]
- name: out
  common:
    op: output
    args:
      data_in_0: {from: a}
      data_in_1: {from: b}
      data_in_2: {from: c}
      data_in_3: {from: d}
      data_in_4: {from: e}
      data_in_5: {from: f}
      data_in_6: {from: g}
      data_in_7: {from: h}
