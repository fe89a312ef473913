# Going round a small hill is cheaper than going over it.
kind: route
terrain:
  - [0, 0, 1, 2, 1, 0, 0]
  - [0, 2, 6, 9, 6, 2, 0]
  - [0, 4, 10, 16, 10, 4, 0]
  - [0, 3, 8, 11, 8, 3, 0]
  - [0, 1, 3, 5, 3, 1, 0]
cell_size: 10
start: {row: 2, col: 0}
goal: {row: 2, col: 6}
