# A second fire breaks out while the first is being fought. The team divides, and joins up once one is held.
kind: wildfire
terrain: {generate: plains, seed: 3, size: 128}
cell_size: 5
fuel: {mix: [humus, trees], seed: 3}
wind: {speed: 1, from: 200}
moisture: {dead_1h: 0.10, dead_10h: 0.11, dead_100h: 0.12}
ignitions:
  - {row: 44, col: 34}
  - {row: 88, col: 92, minute: 20}
team:
  start: {row: 116, col: 24}
  workers: 12
