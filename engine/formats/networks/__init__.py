"""One parser for each network's shape of post. Files and live sources use the same ones."""
