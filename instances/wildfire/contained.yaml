# A creeping fire in mixed forest, in a light wind. Five workers ring it with line.
kind: wildfire
terrain: {generate: plains, seed: 1, size: 128}
cell_size: 5
fuel: {mix: [humus, trees], seed: 1}
wind: {speed: 1, from: 270}
moisture: {dead_1h: 0.12, dead_10h: 0.13, dead_100h: 0.14}
ignitions:
  - {row: 60, col: 56}
team:
  start: {row: 112, col: 16}
  workers: 5
