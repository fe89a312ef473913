# More turns buy less distress: try --horizon 19, 21, 22, 25 and 26.
kind: rescue
map: |
  P.FF...P
  P.......
  .F......
  ..P..T..
