# Walls block the way, but neither burn nor add distress.
kind: rescue
map: |
  ..#..P.
  T.#.##.
  ..#..#F
  T....#P
  ..##...
