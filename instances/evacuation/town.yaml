# A made-up town from map files, under a simulated fire. Two minibuses cannot fetch everybody.
# It needs the extra `geo`. `emberplan compile town` gives a copy that needs no other file.
kind: evacuation
roads: town/roads.geojson
people: town/people.csv
fire: ../wildfire/town-fire.yaml
start: 23
clearance: 200
margin: 3
boarding: 3
unloading: 2
trucks:
  - {at: {lon: 146.138167, lat: -37.38496}, seats: 8, name: Community bus}
  - {at: {lon: 146.140459, lat: -37.380064}, seats: 6, name: School van}
# Nobody fights the fire, so it reaches both in the end. Without `refuge`, no plan would use them.
shelters:
  - {at: {lon: 146.169656, lat: -37.392423}, name: Sports hall, refuge: true}
  - {at: {lon: 146.1481, lat: -37.400562}, name: Showground, refuge: true}
