# The course assignment: eight CCVs on 8 x 8 cells.
kind: parking
size: 8
