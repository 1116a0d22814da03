# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: flat
  common:
    op: flatten
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: float, precision: [32], shape: [1, 8]}  # expect-error[result-type]: is float<32>, but flatten keeps
- name: out
  common:
    op: output
    args:
      data_in_0: {from: flat}
