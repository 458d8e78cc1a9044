"""One parser for each post shape, and the reader that streams files through them.

A file passes through `opening` (folders, zips, gzip, encodings), then `json_values`, `tables` or `feeds` (records),
then `shapes` or `columns` (which parser a record needs). `files` puts the steps together.
"""
