# The leader's post lies in the path of a fast fire. It is overrun, and the healthiest worker takes over.
kind: wildfire
terrain: {generate: plains, seed: 4, size: 128}
cell_size: 10
fuel: trees
wind: {speed: 4, from: 270}
moisture: {dead_1h: 0.05, dead_10h: 0.06, dead_100h: 0.07}
ignitions:
  - {row: 64, col: 24}
team:
  start: {row: 100, col: 50}
  workers: 8
  leader: {row: 64, col: 34}
  tactic: head-on
minutes: 180
