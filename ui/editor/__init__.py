"""The editor: a page on loopback that sets up scenarios, solves them and plays their plans."""
