version: 1
flow: finn
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 16]}
- name: buffer
  common:
    op: StreamingFIFO_rtl
    args:
      data_in_0: {from: x}
    results:
      data_out_0: "?"
  hardware:
    verilog_parameters:
      folded_shape: [1, 4, 4]
      dataType: INT4
      impl_style: vivado
      depth: 65536  # expect-error[illegal-fifo-depth]: 'buffer' has depth = 65536, but a Vivado FIFO
- name: out
  common:
    op: output
    args:
      data_in_0: {from: buffer}
