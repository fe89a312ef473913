# Three trucks share one gap, so ignoring collisions gives too little distress.
kind: rescue
map: |
  TFP..
  T...P
  TFP.P
