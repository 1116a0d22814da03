# options: --no-rtl
version: 1
nodes:
- name: a b
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: a_b  # expect-error[name-collision]: both become 'a_b'
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: a b}
      data_in_1: {from: a_b}
