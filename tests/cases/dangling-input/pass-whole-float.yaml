# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 2]}
- {name: out, common: {op: output, args: {data_in_0: {from: x, from_result: 0.0}}}}
