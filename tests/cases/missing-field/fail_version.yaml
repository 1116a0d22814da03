# options: --no-rtl
nodes:  # expect-error[missing-field]: the graph has no 'version'
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: x}
