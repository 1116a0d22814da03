# yaml.dump writes tags, anchors and aliases.
# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: &tensor
        type: fixed
        precision: &id001 !!python/tuple [8, 3]
        shape: !!python/object/apply:torch.Size
        - !!python/tuple [1, 8]
- name: softmax
  common:
    op: softmax
    args:
      data_in_0: {<<: *tensor, from: x}
      dim: {type: !!python/name:builtins.int '', precision: [32], shape: [1]}
    results:
      data_out_0: {type: fixed, precision: *id001, shape: [1, 8]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: softmax}
