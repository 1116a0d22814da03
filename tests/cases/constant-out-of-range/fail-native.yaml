# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 2], range: [0, 0.125]}
- name: fc
  common:
    op: linear
    args:
      data_in_0: {from: x}
      weight: {type: fixed, precision: [8, 3], shape: [1, 2], data: [16, 1]}  # expect-error[constant-out-of-range]: runs from 1 to 16
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 1]}
  hardware: {module: fc}
- {name: out, common: {op: output, args: {data_in_0: {from: fc}}}}
