# Three CCVs cannot be parked: min-conflicts gives up, and CP-SAT proves it.
kind: parking
size: 3
