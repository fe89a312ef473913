# There is no route: cliffs surround the top of the mesa.
kind: route
terrain:
  - [0, 1, 1, 2, 1]
  - [1, 40, 41, 40, 2]
  - [1, 41, 42, 41, 2]
  - [0, 40, 41, 40, 1]
  - [0, 1, 2, 1, 0]
cell_size: 10
start: {row: 0, col: 0}
goal: {row: 2, col: 2}
