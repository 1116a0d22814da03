version: 1
flow: finn
stitched: true
nodes:
- name: x
  common: {op: placeholder, results: {data_out_0: {type: float32, shape: [1, 16], datatype: INT4}}}
- name: fc
  common:
    op: MVAU_hls
    args: {data_in_0: {from: x}, weight: {type: float32, shape: [16, 4]}, threshold: {type: float32, shape: [4, 3]}}
    results: {data_out_0: "?"}
  hardware:
    verilog_parameters:
      {MW: 16, MH: 4, PE: 2, SIMD: 4, inputDataType: INT4, weightDataType: INT4, outputDataType: UINT2,
       accDataType: INT8, input1_range: [-8, 7], input2_range: [-30, 20], weight_sums: [[-40, 30]]}
- name: fifo
  common: {op: StreamingFIFO_rtl, args: {data_in_0: {from: fc}}, results: {data_out_0: "?"}}
  hardware:
    verilog_parameters: {depth: 0, dataType: UINT2, folded_shape: [1, 2, 2], folded_away: 1}
- name: out
  common: {op: output, args: {data_in_0: {from: fifo}}}
