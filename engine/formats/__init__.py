"""One parser for each post shape, and the reader that streams files through them.

`files` is the way in. `unpacking` opens folders, zips and gzip. `reading` tells a file's kind and takes its records
from `json_values`, `tables`, `workbooks` or `feeds`. `shapes` hands each JSON record to its service's parser; rows and
other objects go to `loose`, which finds their fields by the names in `columns.toml`.
"""
