# MASE gives a float option the shape [0], and its tutorial calls it fixed.
# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: drop
  common:
    mase_op: dropout
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
      p: {type: fixed, precision: [8, 3], shape: [0]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: drop}
