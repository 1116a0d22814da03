# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float, precision: [32], shape: [1, 8]}
- name: a
  common:
    op: relu
    args:
      data_in_0: {from: x, type: float, precision: [32], shape: [1, 8]}
    results:
      data_out_0: {type: float, precision: [32], shape: [1, 8]}
  hardware:
    module: block
    interface: {data_in_0: {lanes: 2}, data_out_0: {lanes: 2}}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: a}
