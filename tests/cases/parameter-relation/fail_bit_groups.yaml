# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float, precision: [32], shape: [1, 4]}
- name: _1
  common:
    op: custom
    args:
      data_in_0: {from: x, type: float, precision: [32], shape: [1, 4]}  # expect-error[parameter-relation]: sums 4 bits into 3 groups
    results:
      data_out_0: {type: float, precision: [32], shape: [1, 3]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_difflogic_groupsum
- name: out
  common:
    op: output
    args:
      data_in_0: {from: _1}
