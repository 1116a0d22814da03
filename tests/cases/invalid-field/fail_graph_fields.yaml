# options: --no-rtl
version: one  # expect-error[invalid-field]: must be 1, not 'one'
name: [a]  # expect-error[invalid-field]: must be text
flow: vivado  # expect-error[invalid-field]: must be generic, mase, finn or hls4ml
nodes:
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
