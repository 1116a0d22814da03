# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [4294967296, 8]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: x}
