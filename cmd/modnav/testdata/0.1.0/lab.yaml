version: 1
robot: "robots/lab.yaml"
map: "maps/lab.yaml"
start: [0, 0, 0.1]
goal: [1, 0.1, 0.2]
goal_tolerance: 0.3
time_limit: 20
start_error: [0.02, -0.01, 0.01]
reference_length: 1.005
obstacles:
  circles:
    - [2, 1.2, 0.2]
  polygons:
    - [[2, -1], [2.5, -1], [2.5, -0.5]]
movers:
  - {radius: 0.25, speed: 0.3, path: [[4, -1], [4, 1]]}
  - {polygon: [[0, 0], [0.3, 0], [0.3, 0.3]], speed: 0.2, path: [[3.2, 1], [3.2, -1]], once: true, from: 1}
objects:
  - {circle: [0, 1.3, 0.1], glass: true}
  - {polygon: [[0, -1.5], [0.4, -1.5], [0.4, -1.2]], from: 0.5, until: 2}
