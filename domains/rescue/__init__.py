"""Forest-fire rescue: the map, the rules and the referee."""
