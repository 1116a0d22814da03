version: 1
flow: finn
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 16]}
- name: dwc
  common:
    op: StreamingDataWidthConverter_rtl
    args:
      data_in_0: {from: x}
    results:
      data_out_0: "?"
  hardware:
    verilog_parameters:
      shape: [1, 16]
      dataType: INT4
      inWidth: 16
      outWidth: 32
- name: out
  common:
    op: output
    args:
      data_in_0: {from: dwc}
