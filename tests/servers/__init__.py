"""Loopback stand-ins for the outside services. Each refuses what its service refuses."""
