version: 1
name: "Rover"
footprint: [[0.3, 0.2], [-0.2, 0.2], [-0.2, -0.2], [0.3, -0.2]]
max_speed: 0.8
max_reverse_speed: 0.3
max_turn_rate: 2
max_acceleration: 1.5
max_turn_acceleration: 4
command_delay: 0.05
odometry_drift: 0.03
motor_lag: 0.07
command_timeout: 0.6
dead_band: [0.01, 0.02]
lidars:
  - pose: [0.1, 0, 0.1]
    beams: 90
    fov: 4
    min_range: 0.1
    max_range: 9
    rate: 7
    noise: 0.01
    upside_down: true
    clockwise: true
rangers:
  - kind: "sonar"
    cone: 0.4
    min_range: 0.15
    max_range: 5
    rate: 3
    noise: 0.02
    dropout: 0.1
    max_incidence: 0.7
    poses:
      - [-0.2, 0, 3]
  - kind: "infrared"
    cone: 0.3
    min_range: 0
    max_range: 0.6
    rate: 4
    poses:
      - [0, 0.2, 1.5]
      - [0, -0.2, -1.5]
