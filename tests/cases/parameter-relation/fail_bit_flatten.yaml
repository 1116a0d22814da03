# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float, precision: [32], shape: [2, 4]}
- name: _0
  common:
    op: flatten
    args:
      data_in_0: {from: x, type: float, precision: [32], shape: [2, 4]}  # expect-error[parameter-relation]: which is not square
    results:
      data_out_0: {type: float, precision: [32], shape: [8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_difflogic_flatten
- name: out
  common:
    op: output
    args:
      data_in_0: {from: _0}
