kind: evacuation
roads: mapped-roads.geojson
people:
  - {at: {lon: 10.0201, lat: 50.004}, count: 3}
  - {at: {lon: 10.006, lat: 50.0002}, count: 2}
trucks: [{at: {lon: 10, lat: 50}, seats: 4}]
shelters: [{at: {lon: 10, lat: 50}}]
