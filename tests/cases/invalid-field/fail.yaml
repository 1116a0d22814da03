# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: 8, shape: [1, 8]}  # expect-error[invalid-field]: 'precision' in 'x' must be two integers, [width, fraction], not 8
- name: out
  common:
    op: output
    args:
      data_in_0: {from: x}
