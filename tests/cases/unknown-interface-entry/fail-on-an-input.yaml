# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 2]}
  hardware:
    interface: {data_out_0: {lanes: 2}}  # expect-warning[unknown-interface-entry]: 'lanes' on 'x' is ignored
    stream: {cycles: 100}  # expect-warning[unknown-interface-entry]: 'stream' on 'x' is ignored
- {name: out, common: {op: output, args: {data_in_0: {from: x}}}}
