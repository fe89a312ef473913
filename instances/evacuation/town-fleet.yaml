# The made-up `town` with a real fleet: wheelchairs, a late van, a slow boarder and shelters that fill.
# No truck takes its care home whole, and the clock gives times of day. It needs the extra `geo`.
kind: evacuation
roads: town/roads.geojson
people: town/fleet-people.csv
fire: ../wildfire/town-fire.yaml
start: 23
clock: "15:50"
clearance: 200
margin: 3
boarding: 3
unloading: 2
trucks:
  - {at: {lon: 146.138167, lat: -37.38496}, seats: 12, name: Community bus}
  - {at: {lon: 146.140459, lat: -37.380064}, seats: 6, name: School van}
  - {at: {lon: 146.169656, lat: -37.392423}, seats: 6, wheelchairs: 2, ready: "16:05", name: Lift van}
# Nobody fights the fire, so it reaches both in the end. Without `refuge`, no plan would use them.
shelters:
  - {at: {lon: 146.169656, lat: -37.392423}, name: Sports hall, capacity: 20, refuge: true}
  - {at: {lon: 146.1481, lat: -37.400562}, name: Showground, capacity: 15, refuge: true}
