"""Turn files and services' records into posts.

`read` is the way in. `files/` opens a file and finds its records, and `networks/` has a parser for each network's
posts.
"""
