version: 1
onnx_opset: 13
outputs: [act]
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 8]}
- name: act
  common:
    op: onnx.LeakyRelu
    args:
      data_in_0: {from: x}
      alpha: 0.1
    results:
      data_out_0: {type: float32, shape: [1, 8]}
