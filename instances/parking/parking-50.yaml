# Fifty CCVs, which both solvers park quickly.
kind: parking
size: 50
