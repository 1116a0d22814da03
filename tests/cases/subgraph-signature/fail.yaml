version: 1
outputs: [y]
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 8]}
- name: y  # expect-error[subgraph-signature]: input 0 of its callee is int32
  common:
    op: call
    args:
      data_in_0: {from: x}
      callee: keep
    results:
      data_out_0: {type: float32, shape: [1, 8]}
subgraphs:
- name: keep
  outputs: [w]
  nodes:
  - name: v
    common:
      op: placeholder
      results:
        data_out_0: {type: int32, shape: [1, 8]}
  - name: w
    common:
      op: cast
      args:
        data_in_0: {from: v}
      results:
        data_out_0: {type: float32, shape: [1, 8]}
