# The far person cannot wait beyond turn 5, so the near one has to.
kind: rescue
map: |
  .P.T...P
people:
  - {row: 0, col: 7, deadline: 5}
