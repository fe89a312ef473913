"""A leader and its workers, who know only what they see, the pocket map, and what they are told.

It is the team of Abreu and Mendes, "Strategies for Route Planning on Catastrophe Environments" (ICEIS 2009),
with several fires and the tactic `flanks` added. Start reading at `loop.py`. A tick is a minute, and no
message is lost or late.

- Knowledge. All know the weather, and carry a map of at most 32 x 32 blocks, each with its mean height and
  commonest fuel. Hills and smoke hide nothing. A worker's chart has what it has seen, and the leader's what
  anyone has.
- Walking. Routes are planned on the chart, under the cost `crew`. The seed gives each agent 85% to 115% of
  that pace. A worker sends UNREACHABLE if it finds no way, or fire has cut its route five times.
- Line. A stretch is ten minutes' work, or one cell. A cell takes its side's length of line, and more where it
  meets another only at a corner. The rates in `fire/fuels.py` and the hand-crew limit of 1.2 m of flame come
  second-hand from US fireline handbooks. Those for Scott and Burgan's models are our choice, from the most
  similar of Anderson's.
- Health. The losses in `agent.py` are our choice. A cell keeps the flames with which it caught until it burns
  out. A leader that dies, or falls under 30% while a worker is above that, hands over to the healthiest, who
  goes on building line. The first leader builds none.
- Several fires. Workers are divided evenly among those that are not held. Fires within four cells are fought
  as one. A fire is contained when no further cell can ignite, which may be after HELD.
- `flanks`. Of the rings that begin close behind the fire, the leader takes the one with least work that the
  crew can finish before the fire comes. If none closes, the crew builds parts of a tight one, and the leader
  tries again about every 20 minutes. No line is drawn where flames will pass 1.2 m, and everyone keeps 30 m
  from such flames.
- `head-on`. The line lies across the wind, downwind of the hottest point and as wide as the fire, turned by
  up to 30 degrees toward higher ground. Another is drawn when the fire gets past. Workers stay until their
  own cell burns. Once a line stands, they work back around the fire if a ring can be closed.
"""
