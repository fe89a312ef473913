# Four moves sort a 3 x 3 compound.
kind: convoy
start: |
  1 2 3
  5 _ 6
  4 7 8
