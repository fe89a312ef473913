# Trucks leave by the right side, or by one gap in the top.
kind: rescue
map: |
  .......
  T.F.P..
  ..F....
  TP...P.
exits: [right, {side: top, col: 1}]
