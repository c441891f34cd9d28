# Pioneer 3-AT with its 16 sonars and no lidar. Its four wheels skid in a turn, so the drift is a guess above the DX's.
footprint: [[0.313, 0.12], [0.25, 0.253], [-0.25, 0.253], [-0.313, 0.12], [-0.313, -0.12], [-0.25, -0.253], [0.25, -0.253], [0.313, -0.12]]
max_speed: 0.6
max_reverse_speed: 0.3
max_turn_rate: 1.2
max_acceleration: 1.0
max_turn_acceleration: 2.0
command_delay: 0.1
odometry_drift: 0.06
rangers:
  - kind: sonar
    cone: 0.52
    min_range: 0.1
    max_range: 5.0
    rate: 3.125
    noise: 0.02
    dropout: 0.05
    poses:
      - [0.147, 0.136, 1.5708]
      - [0.193, 0.119, 0.8727]
      - [0.227, 0.079, 0.5236]
      - [0.245, 0.027, 0.1745]
      - [0.245, -0.027, -0.1745]
      - [0.227, -0.079, -0.5236]
      - [0.193, -0.119, -0.8727]
      - [0.147, -0.136, -1.5708]
      - [-0.144, -0.136, -1.5708]
      - [-0.189, -0.119, -2.2689]
      - [-0.223, -0.079, -2.6180]
      - [-0.241, -0.027, -2.9671]
      - [-0.241, 0.027, 2.9671]
      - [-0.223, 0.079, 2.6180]
      - [-0.189, 0.119, 2.2689]
      - [-0.144, 0.136, 1.5708]
