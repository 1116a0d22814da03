version: 1
flow: finn
nodes:
- name: x
  common: {op: placeholder, results: {data_out_0: {type: float32, shape: [1, 4]}}}
- name: it  # expect-error[unsorted-thresholds]: a channel of 'it' has a threshold below
  common:
    op: Thresholding_rtl
    args:
      data_in_0: {from: x}
      thresholds: {type: float32, shape: [1, 3], data: [-9, 20, 3]}
    results: {data_out_0: "?"}
  hardware:
    verilog_parameters:
      NumChannels: 4
      PE: 1
      numSteps: 3
      inputDataType: INT8
      weightDataType: INT8
      outputDataType: UINT2
- name: y
  common: {op: output, args: {data_in_0: {from: it}}}
