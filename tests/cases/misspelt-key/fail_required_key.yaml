# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precison: [8, 3], shape: [8]}  # expect-warning[misspelt-key]: unknown key 'precison' in 'x'  # expect-error[missing-field]: has no 'precision'
- name: out
  common:
    op: output
    args:
      data_in_0: {from: x}
