# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 2], overflow: saturate}  # expect-error[misplaced-key]: 'common.args'
    range: [0, 1]  # expect-error[misplaced-key]: the result of a placeholder
- {name: out, common: {op: output, args: {data_in_0: {from: x}}}}
target_cycles: 8  # expect-error[misplaced-key]: hwgate.yaml
