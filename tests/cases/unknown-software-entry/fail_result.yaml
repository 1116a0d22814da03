# options: --no-rtl --pass software
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  software: {results: {logits: {}}}  # expect-error[unknown-software-entry]: names 'logits', which is not among its results
- name: out
  common:
    op: output
    args:
      data_in_0: {from: x}
