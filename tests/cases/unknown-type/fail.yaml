# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixd, precision: [8, 3], shape: [1, 8]}  # expect-error[unknown-type]: did you mean 'fixed'?
- name: out
  common:
    op: output
    args:
      data_in_0: {from: x}
