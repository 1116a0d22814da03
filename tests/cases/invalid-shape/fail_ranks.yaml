# options: --no-rtl
version: 1
flow: mase
nodes:
- name: a
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: []}  # expect-error[invalid-shape]: write a scalar as [1]
- name: b
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]}  # expect-error[invalid-shape]: at most 32 dimensions
- name: out
  common:
    op: output
    args:
      data_in_0: {from: a}
      data_in_1: {from: b}
