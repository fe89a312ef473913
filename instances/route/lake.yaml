# The way across the plains must skirt a lake, given as cells to avoid.
kind: route
terrain: {generate: plains, seed: 2, size: 12}
start: {row: 5, col: 1}
goal: {row: 6, col: 10}
cost_model: crew
avoid:
  - cells: [[2, 5], [3, 5], [3, 6], [4, 4], [4, 5], [4, 6], [5, 4], [5, 5], [5, 6], [5, 7],
            [6, 4], [6, 5], [6, 6], [6, 7], [7, 5], [7, 6], [8, 6]]
