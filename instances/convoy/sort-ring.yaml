# Another goal: the trucks in a ring around the open space.
kind: convoy
start: |
  2 8 3
  1 6 4
  7 _ 5
goal: |
  1 2 3
  8 _ 4
  7 6 5
