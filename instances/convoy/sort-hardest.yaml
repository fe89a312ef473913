# One of the two 3 x 3 boards that need 31 moves, the most of any.
kind: convoy
start: |
  8 6 7
  2 5 4
  3 _ 1
