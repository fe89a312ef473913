# Four trucks leave a depot through one gate.
kind: rescue
map: |
  ...F..P..F
  ...FP..F..
  ...F.F.PF.
  .T.F..F.P.
  TT........
  ..TFP....F
  ...F..F..P
