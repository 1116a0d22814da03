version: 1
waivers:
- rule: lane-mismatch
  nodes: [fc1, relu1]
  graph: mase.yaml
  reason: the top level puts a converter between them
- rule: dangling-input
  node: broken
  reason: Not reviewed yet
- rule: dangling-output
  message: output 1 is tensor 9 of 2
  reason: Not reviewed yet
