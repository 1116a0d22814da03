version: 1
rtl: rtl
file_lists: [lists/plain.f]
relative_file_lists: [lists/relative.f]
include_folders: [include]
defines: [WIDTH=8]
top: top.sv
