# A table says when each cell catches fire. The short way back is gone by turn 5.
kind: rescue
map: |
  T...P
  .###.
  .....
fire:
  burns: |
    . . 5 . .
    . . . . .
    . . . . .
