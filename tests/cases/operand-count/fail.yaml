# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: add  # expect-error[operand-count]: 'add' has 1 data input, but add takes 2
  common:
    op: add
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: add}
