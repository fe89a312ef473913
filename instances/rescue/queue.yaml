# Trucks queue for one exit, so ignoring collisions gives too short a plan.
kind: rescue
map: |
  F..
  .FF
  FTF
  FTT
  .PT
