# A Jackal must run into this pane, since its lidar sees through it.
robot: jackal
start: [0, 0, 0]
goal: [4, 0]
goal_tolerance: 0.5
time_limit: 60
objects:
  - {polygon: [[1, -3], [1.2, -3], [1.2, 3], [1, 3]], glass: true}
