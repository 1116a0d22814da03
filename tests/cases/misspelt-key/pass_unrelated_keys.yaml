# options: --no-rtl
version: 1
author: a compiler
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8], calibrated_on: mnist}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: x}
