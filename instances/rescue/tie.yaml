# Two pickup orders have the same distress, and only one is shortest.
kind: rescue
map: |
  PTPP
