version: 1
flow: finn
nodes:
- name: x
  common: {op: placeholder, results: {data_out_0: {type: float32, shape: [1, 16]}}}
- name: fifo_0
  common: {op: StreamingFIFO_rtl, args: {data_in_0: {from: x}}, results: {data_out_0: "?"}}
  hardware:
    verilog_parameters: {depth: 64, dataType: INT4, folded_shape: [1, 4, 4],
                         code_gen_dir_ipgen: ., gen_top_module: fifo_0}
- name: y
  common: {op: output, args: {data_in_0: {from: fifo_0}}}
