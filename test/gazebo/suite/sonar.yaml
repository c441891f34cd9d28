# A Pioneer, with 16 sonars and no lidar, and a glass case between it and its goal.
robot: pioneer3
start: [0.5, 2, 0]
goal: [4.5, 2]
goal_tolerance: 0.5
time_limit: 120
objects:
  - {polygon: [[2.2, 1.7], [2.6, 1.7], [2.6, 2.3], [2.2, 2.3]], glass: true}
