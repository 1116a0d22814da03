# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [8]}
- name: relu
  common:
    mase_op: relu
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [0]}  # expect-error[invalid-shape]: at least 1
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [8]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: relu}
