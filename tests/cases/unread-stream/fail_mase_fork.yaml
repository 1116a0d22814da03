# options: --no-rtl
version: 1
flow: mase
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: copy
  common:
    op: df_split
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
      data_out_1: {type: fixed, precision: [8, 3], shape: [1, 8]}  # expect-error[unread-stream]: nothing reads 'data_out_1' of 'copy'
  hardware:
    toolchain: INTERNAL_RTL
    module: splitter
- name: out
  common:
    op: output
    args:
      data_in_0: {from: copy}
