# A grass fire runs before a north-west wind, with nobody to fight it. The evacuation `town` flees it.
kind: wildfire
terrain: ../evacuation/town/terrain.tif
fuel: {mix: [1, 2], seed: 3}
wind: {speed: 4.5, from: 300}
moisture: {dead_1h: 0.05, dead_10h: 0.06, dead_100h: 0.07}
ignitions:
  - {lon: 146.100561, lat: -37.36055}
minutes: 90
