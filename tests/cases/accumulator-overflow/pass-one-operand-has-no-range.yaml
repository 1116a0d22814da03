# options: --no-rtl --require ranges
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 2], range: [0, 10]}
- name: y
  common:
    op: placeholder
    results:
      data_out_0: &tensor {type: fixed, precision: [8, 3], shape: [1, 2]}
- name: sum  # expect-error[not-checked]: only its type bounds one of its operands
  common:
    op: add
    args: {data_in_0: {from: x}, data_in_1: {from: y}}
    results: {data_out_0: *tensor}
  hardware: {module: adder}
- {name: out, common: {op: output, args: {data_in_0: {from: sum}}}}
