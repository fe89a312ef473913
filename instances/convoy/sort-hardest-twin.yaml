# The other 3 x 3 board that needs 31 moves.
kind: convoy
start: |
  6 4 7
  8 5 _
  3 2 1
