version: 1
flow: finn
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 16]}
- name: act
  common:
    op: Thresholding_rtl
    args:
      data_in_0: {from: x}
      thresholds: {type: float32, shape: [1, 15]}
    results:
      data_out_0: "?"
  hardware:
    verilog_parameters:
      NumChannels: 16
      PE: 4
      numSteps: 15
      ActVal: -8
      inputDataType: INT16
      weightDataType: INT8  # expect-error[narrow-threshold-type]: the lowest threshold of 'act' is the least value
      outputDataType: INT4
      input1_range: [-128, 5]
- name: out
  common:
    op: output
    args:
      data_in_0: {from: act}
