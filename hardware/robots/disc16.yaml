# An ideal stand-in for the Pioneer of Huq et al. 2006: a 50 cm disc with 16 even sonars at 10 Hz, and no drift.
radius: 0.25
max_speed: 0.7
max_reverse_speed: 0.3
max_turn_rate: 3.2
max_acceleration: 2.0
max_turn_acceleration: 10.0
command_delay: 0.02
odometry_drift: 0
rangers:
  - kind: sonar
    cone: 0.39
    min_range: 0.0
    max_range: 5.0
    rate: 10
    noise: 0.01
    dropout: 0.05
    poses:
      - [0.250, 0.000, 0.0000]
      - [0.231, 0.096, 0.3927]
      - [0.177, 0.177, 0.7854]
      - [0.096, 0.231, 1.1781]
      - [0.000, 0.250, 1.5708]
      - [-0.096, 0.231, 1.9635]
      - [-0.177, 0.177, 2.3562]
      - [-0.231, 0.096, 2.7489]
      - [-0.250, 0.000, 3.1416]
      - [-0.231, -0.096, -2.7489]
      - [-0.177, -0.177, -2.3562]
      - [-0.096, -0.231, -1.9635]
      - [0.000, -0.250, -1.5708]
      - [0.096, -0.231, -1.1781]
      - [0.177, -0.177, -0.7854]
      - [0.231, -0.096, -0.3927]
