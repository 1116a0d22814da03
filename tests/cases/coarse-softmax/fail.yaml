version: 1
flow: hls4ml
outputs: [probs]
nodes:
- name: x
  common:
    op: placeholder
    args:
      Backend: Vitis
      IOType: io_parallel
      result_t: fixed<36,16>
    results:
      data_out_0: {type: "?", shape: [1, 2]}
- name: probs
  common:
    op: Softmax
    args:
      data_in_0: {from: x}
    results:
      data_out_0: {type: "?", shape: [1, 2]}
  hardware:
    verilog_parameters:
      implementation: stable
      table_size: 1024  # expect-error[coarse-softmax]: are 32 apart
      exp_table_t: fixed<18,8,RND,SAT>
      result_t: fixed<16,6>
