# A Jackal in a yard. The box appears just after the goal is given.
robot: jackal
start: [2, 1, 1.57]
goal: [2, 6]
goal_tolerance: 0.5
time_limit: 60
obstacles:
  circles: [[0, 3, 0.3], [4, 4, 0.3]]
objects:
  - {polygon: [[1.6, 3.5], [2.4, 3.5], [2.4, 4], [1.6, 4]], from: 0.1}
