# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 2], range: [0.3, 0.32]}
- name: fc
  common:
    op: linear
    args:
      data_in_0: {from: x}
      weight: {type: fixed, precision: [8, 3], shape: [1, 2], data: [15.875, 1]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 1]}
  hardware: {module: fc}
- {name: out, common: {op: output, args: {data_in_0: {from: fc}}}}
