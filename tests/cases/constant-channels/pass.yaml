# options: --no-rtl
version: 1
outputs: [act]
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 4], shape: [1, 2], range: [0, 1]}
- name: fc
  common:
    op: linear
    args:
      data_in_0: {from: x}
      weight: {type: fixed, precision: [8, 4], shape: [2, 2], data: [1, -1, -1, 2]}
    results:
      data_out_0: {type: fixed, precision: [8, 4], shape: [1, 2]}
  hardware: {module: my_linear}
- name: act
  common:
    op: relu
    args:
      data_in_0: {from: fc}
    results:
      data_out_0: {type: fixed, precision: [8, 4], shape: [1, 2]}
  hardware: {module: my_relu}
