# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 0]}  # expect-error[invalid-shape]: every dimension must be at least 1
- name: out
  common:
    op: output
    args:
      data_in_0: {from: x}
