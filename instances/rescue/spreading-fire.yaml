# The fire advances a cell every four turns, so distress rises ever faster and roads close.
kind: rescue
map: |
  T......
  ..P..P.
  .......
  T..P..F
fire: {spreads_every: 4}
