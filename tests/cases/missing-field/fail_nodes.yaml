# options: --no-rtl
version: 1  # expect-error[missing-field]: the graph has no 'nodes'
