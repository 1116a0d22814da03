# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8], singed: false}  # expect-warning[misspelt-key]: did you mean 'signed'?
- name: out
  common:
    op: output
    args:
      data_in_0: {from: x}
