# One name that is missing is one finding.
# options: --no-rtl
version: 1
nodes:
- name: a
  common:
    op: relu
    args:
      data_in_0: {from: gone, type: fixed, precision: [8, 3], shape: [1, 8]}  # expect-error[dangling-input]: 'from' takes the name of the node
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: b
  common:
    op: relu
    args:
      data_in_0: {from: gone, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: b}
