# The smallest board with a choice to make, short enough to trace by hand.
kind: parking
size: 4
