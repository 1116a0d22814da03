version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: &tensor {type: fixed, precision: [8, 3], shape: [1, 16]}
- name: blur
  common:
    op: custom
    args:
      data_in_0: {from: x}
    results:
      data_out_0: *tensor
  hardware:
    module: blur
    interface:
      data_in_0: {buffer: 4}  # expect-error[unknown-key]: 'buffer' in 'blur'
- name: out
  common:
    op: output
    args:
      data_in_0: {from: blur}
