# The hardest 2 x 3 board, which needs 21 moves.
kind: convoy
start: [[4, 5, 0], [1, 2, 3]]
