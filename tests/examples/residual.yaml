version: 1
flow: finn
nodes:
- name: x
  common: {op: placeholder, results: {data_out_0: {type: float32, shape: [1, 64]}}}
- name: dup
  common:
    op: DuplicateStreams_hls
    args: {data_in_0: {from: x}}
    results: {data_out_0: "?", data_out_1: "?"}
  hardware:
    verilog_parameters: {NumChannels: 64, PE: 2, NumOutputStreams: 2, inputDataType: INT4}
- name: fc
  common:
    op: MVAU_hls
    args:
      data_in_0: {from: dup}
      weight: {type: float32, shape: [64, 64]}
      thresholds: {type: float32, shape: [64, 15]}
    results: {data_out_0: "?"}
  hardware:
    verilog_parameters: {MW: 64, MH: 64, PE: 2, SIMD: 2, ActVal: -8,
                         inputDataType: INT4, weightDataType: INT4, outputDataType: INT4}
- name: add
  common:
    op: AddStreams_hls
    args: {data_in_0: {from: fc}, data_in_1: {from: dup, from_result: data_out_1}}
    results: {data_out_0: "?"}
  hardware:
    verilog_parameters:
      NumChannels: 64
      PE: 2
      inputDataType: INT4
      inFIFODepths: [2, 32]
- name: y
  common: {op: output, args: {data_in_0: {from: add}}}
