# The mecanum base with a cheap lidar, two posts in view and slipping rollers.
footprint: [[0.25, 0.2], [-0.25, 0.2], [-0.25, -0.2], [0.25, -0.2]]
max_speed: 0.8
max_reverse_speed: 0.5
max_side_speed: 0.5
max_turn_rate: 1.8
max_acceleration: 1.2
max_turn_acceleration: 3.0
command_delay: 0.08
odometry_drift: 0.06
odometry_slip: [0.04, 0.05, 0.02]
odometry_noise: [0.02, 0.08]
motor_lag: 0.1
parts: [[-0.18, 0.15, 0.012], [-0.18, -0.15, 0.012]]
lidars:
  - pose: [0.08, 0, 0]
    fov: 6.27446
    beams: 720
    min_range: 0.15
    max_range: 12
    rate: 10
    noise: 0.015
    no_return: inf
    sweep: end
    latency: 0.03
    jitter: 0.01
    loss: 0.01
    dropout: 0.08
    speckle: 0.001
    mixed_pixels: 0.3
