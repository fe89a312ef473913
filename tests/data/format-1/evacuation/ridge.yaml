# Two small trucks must go out more than once, and the track to the farm closes too soon.
kind: evacuation
roads:
  - {from: depot, to: mill, seconds: 240, name: Mill Lane}
  - {from: mill, to: ridge, seconds: 300, closes: 900, name: Ridge Road}
  - {from: ridge, to: farm, seconds: 360, closes: 780, name: Farm Track}
  - {from: ridge, to: school, seconds: 420, one_way: true, name: Steep Hill}
  - {from: depot, to: school, seconds: 180, name: High Street}
  - {from: mill, to: chapel, seconds: 150, name: Chapel Lane}
  - {from: chapel, to: school, seconds: 270, name: Orchard Road}
people:
  - {at: ridge, count: 3, deadline: 12, name: Ridge cottages}
  - {at: mill, count: 2, priority: 3, name: Mill House}
  - {at: chapel, count: 4, deadline: 25, name: Almshouses}
  - {at: ridge, name: Lookout}
  - {at: farm, count: 2, name: High Farm}
trucks:
  - {at: depot, seats: 4}
  - {at: school, seats: 4}
shelters: [school]
