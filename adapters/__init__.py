"""The outside world: files, standard input, YAML and the bundled scenarios."""
