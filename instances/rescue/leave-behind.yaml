# Not everybody can be saved, and a shorter horizon saves fewer still.
kind: rescue
map: |
  ...P...P
  T..#....
  .P.#.P.F
fire: {spreads_every: 3}
leave_behind: true
