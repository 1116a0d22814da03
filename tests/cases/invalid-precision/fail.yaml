# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 9], shape: [1, 8]}  # expect-error[invalid-precision]: the fraction must be from 0 to the width
- name: out
  common:
    op: output
    args:
      data_in_0: {from: x}
