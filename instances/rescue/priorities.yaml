# The far person counts five times, and so is fetched first.
kind: rescue
map: |
  .P.T...P
people:
  - {row: 0, col: 7, priority: 5}
