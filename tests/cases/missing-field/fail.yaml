# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, shape: [1, 8]}  # expect-error[missing-field]: 'data_out_0' of 'x' has no 'precision'
- name: out
  common:
    op: output
    args:
      data_in_0: {from: x}
