# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: y
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [4, 8]}
- name: mm
  common:
    op: matmul
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
      data_in_1: {from: y, type: fixed, precision: [8, 3], shape: [4, 8]}  # expect-error[operand-shape]: the columns of the first must equal the rows of the second
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: mm}
