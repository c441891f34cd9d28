# A table top with no legs, and then a low box. The lidar passes under the one and over the other.
robot: tall
start: [0, 0, 0]
goal: [5, 0]
goal_tolerance: 0.3
time_limit: 90
obstacles:
  circles: [[1, 3, 0.3], [4, -3, 0.3]]
  slabs:
    - {polygon: [[1.6, -1.5], [2.2, -1.5], [2.2, 0.2], [1.6, 0.2]], z: [0.7, 0.74]}
    - {polygon: [[3.2, -0.8], [3.8, -0.8], [3.8, 0.7], [3.2, 0.7]], z: [0, 0.1]}
