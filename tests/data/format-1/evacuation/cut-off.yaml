# Truck 1 cannot get out.
kind: evacuation
roads:
  - {from: hall, to: farm, seconds: 120}
  - {from: yard, to: farm, seconds: 120, closes: 60}
people: [farm]
trucks: [hall, yard]
shelters: [hall]
