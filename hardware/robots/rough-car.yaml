# The car with a cheap lidar, an aerial in view and slipping wheels.
footprint: [[0.41, 0.15], [-0.09, 0.15], [-0.09, -0.15], [0.41, -0.15]]
max_speed: 1.2
max_reverse_speed: 0.5
min_turn_radius: 0.7
max_turn_rate: 1.7
max_acceleration: 2.0
max_turn_acceleration: 4.0
command_delay: 0.08
odometry_drift: 0.04
odometry_slip: [0.02, 0.03, 0.01]
odometry_noise: [0.02, 0.08]
motor_lag: 0.1
parts: [[-0.05, 0.1, 0.008]]
lidars:
  - pose: [0.2, 0, 0]
    fov: 6.27446
    beams: 720
    min_range: 0.15
    max_range: 12
    rate: 10
    noise: 0.015
    no_return: zero
    sweep: start
    latency: 0.03
    jitter: 0.01
    loss: 0.01
    dropout: 0.08
    speckle: 0.001
    mixed_pixels: 0.3
