# A Jackal crosses a hall while three people and a trolley go to and fro. None of them gives way.
robot: jackal
start: [1, 4, 0]
goal: [15, 4, 0]
goal_tolerance: 0.3
time_limit: 120
obstacles:
  polygons:
    - [[0, 0], [16, 0], [16, 0.15], [0, 0.15]]
    - [[0, 7.85], [16, 7.85], [16, 8], [0, 8]]
    - [[0, 0], [0.15, 0], [0.15, 8], [0, 8]]
    - [[15.85, 0], [16, 0], [16, 8], [15.85, 8]]
movers:
  - {radius: 0.3, speed: 1.0, path: [[5, 1.5], [5, 7]]}
  - {radius: 0.3, speed: 0.8, path: [[12, 4.2], [3, 3.8]]}
  - {radius: 0.25, speed: 1.2, path: [[9, 7], [11, 1], [7, 1]]}
  - {polygon: [[-0.3, -0.45], [0.3, -0.45], [0.3, 0.45], [-0.3, 0.45]], speed: 0.4, path: [[12.5, 6.8], [12.5, 1.2]]}
