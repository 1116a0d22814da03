version: 1
inputs: [x, flag]
outputs: [y, {from: parts, from_result: 1}]
output_names: [scores, rest]
limits: {values: 100, rank: 4, tensor_elements: 64, total_elements: 1000, file_bytes: 100000}
nodes:
- name: flag
  common: {op: placeholder, results: {data_out_0: {type: bool, shape: []}}}
- name: x
  implied: true
  common:
    op: placeholder
    results:
      data_out_0: {name: "input:0", type: float32, shape: ["?", 2, 3]}
- name: table
  common:
    op: constant
    results:
      data_out_0:
        type: int8
        shape: [2, 2]
        data: {bytes: 4, values: [1, 2, 3, 4]}
        quantisation: {scale: [0.5, 0.25], zero_point: [0, 0], axis: 1}
- name: short
  common: {op: constant, results: {data_out_0: {type: float32, shape: [4], data: {count: 3}}}}
- name: sized
  common: {op: constant, results: {data_out_0: {type: float32, shape: [4], data: {bytes: 16}}}}
- name: external
  common: {op: constant, results: {data_out_0: {type: "?", shape: "?", data: "?"}}}
- name: state
  common: {op: variable, results: {data_out_0: {type: float32, shape: [4]}}}
- name: memory
  common: {op: buffer, results: {data_out_0: {type: float32, shape: [8]}}}
- name: window
  common:
    op: relu
    args:
      data_in_0: {from: memory, type: float32, shape: [2, 2], strides: [4, 1], view: {offset: 3}}
    results:
      data_out_0: {type: float32, shape: [2, 2], view: {of: memory, offset: 0}}
- id: "RESHAPE #1"
  common:
    op: reshape
    args:
      data_in_0: {from: x}
      data_in_1: {type: int64, shape: [2], data: [-1, 6]}
    results:
      data_out_0: {type: float32, shape: ["?", 6]}
- name: parts
  common:
    op: split
    args: {data_in_0: {from: "RESHAPE #1"}, dim: 1, split: [2, 4]}
    results: {data_out_0: "?", data_out_1: {type: float32, shape: ["?", 4]}}
- name: joined
  common:
    op: cat
    args: {data_in_0: {from: [state, sized]}, dim: 0}
    results: {data_out_0: {type: float32, shape: [8]}}
- name: y
  common:
    op: if
    args: {data_in_0: {from: flag}, capture_0: {from: joined}, then: branch, else: 1}
    results: {data_out_0: {type: float32, shape: [8]}}
subgraphs:
- name: branch
  inputs: []
  outputs: [outer]
  nodes:
  - name: outer
    common: {op: capture, args: {index: 0}, results: {data_out_0: {type: float32, shape: [8]}}}
