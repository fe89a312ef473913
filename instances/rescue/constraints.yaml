# An order of pickups, a gap that closes for a while and is one truck wide, and two seats in a truck.
kind: rescue
map: |
  ..F.#..P
  T...#...
  ..P.....
  T...#.P.
constraints:
  - {first: [0, 7], then: [3, 6]}
  - {closed: [[2, 4]], from: 3, to: 6}
  - {at_most: 1, in: [[2, 3], [2, 4], [2, 5]]}
  - {seats: 2}
