# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: a
  common:
    op: custom
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
      b_c: {type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: block
- name: a_b
  common:
    op: custom
    args:
      data_in_0: {from: a, type: fixed, precision: [8, 3], shape: [1, 8]}
      c: {type: fixed, precision: [8, 3], shape: [1, 8]}  # expect-error[name-collision]: a wire of 'a_b' and a wire of 'a' are both 'a_b_c'
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: block
- name: out
  common:
    op: output
    args:
      data_in_0: {from: a_b}
