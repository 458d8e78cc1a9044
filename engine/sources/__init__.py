"""One client for each service, and the collector that runs them."""
