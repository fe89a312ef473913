# Unnamed and parallel roads, and names that hold what the outputs put between names.
kind: evacuation
roads:
  - {from: depot, to: mill, seconds: 200, closes: 300}
  - {from: depot, to: mill, seconds: 320}
  - {from: mill, to: farm, seconds: 100, closes: 500, name: "=Mühle, Old > New; #2"}
  - {from: mill, to: farm, seconds: 260, name: Long Lane}
  - {from: farm, to: barn, seconds: 60, name: Barn Way}
people: [{at: barn, count: 3}, {at: mill, count: 2}]
trucks: [{at: depot, seats: 4}]
shelters: [depot]
