# options: --no-rtl
version: 1
nodes: {x: 1}  # expect-error[invalid-field]: must be a list, not a mapping
