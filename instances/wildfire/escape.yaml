# Dry fuel and a strong wind. The head is too fierce for hand crews, and runs off the map.
kind: wildfire
terrain: {generate: plains, seed: 2, size: 128}
cell_size: 10
fuel: {mix: [trees, sticks], seed: 2}
wind: {speed: 4, from: 250}
moisture: {dead_1h: 0.04, dead_10h: 0.05, dead_100h: 0.06}
ignitions:
  - {row: 76, col: 30}
team:
  start: {row: 110, col: 10}
  workers: 10
  crew_size: 2
minutes: 300
