"""One client for each service. Each file also declares its source's settings and abilities."""
