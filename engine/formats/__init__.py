"""One parser for each post shape, and the reader that streams files through them."""
