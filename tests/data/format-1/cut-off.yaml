# No plan exists: fire walls in a person and a truck.
kind: rescue
map: |
  ..P.FT
  ....FF
  TP..FP
