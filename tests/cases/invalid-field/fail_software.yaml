# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  software: [a]  # expect-error[invalid-field]: 'software' in 'x' must be a mapping
- name: out
  common:
    op: output
    args:
      data_in_0: {from: x}
