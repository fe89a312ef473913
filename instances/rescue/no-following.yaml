# A truck may enter only a cell that was empty when the turn began, so a queue stretches out.
kind: rescue
map: |
  ####.P
  TTT..P
  ####.P
following: false
