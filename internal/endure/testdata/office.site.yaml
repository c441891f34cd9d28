# Zones for the office that `modnav endure` drives in when it is given no map. Its corridor runs along y = 6.
keep_out:
  wet floor: [[5, 4.5], [7, 4.5], [7, 5.8], [5, 5.8]]
  cable: [[13, 6.3], [15.5, 7.6], [15.6, 7.5], [13.1, 6.2]]
  tripod: [[2, 9], [2.6, 9.4], [2, 9.8], [2.2, 9.4]]
  rig: [[17, 1.5], [19, 1.5], [19, 2.2], [17.7, 2.2], [17.7, 3.2], [17, 3.2]]
speed_zones:
  crossing: {max_speed: 0.15, polygon: [[10, 4], [11, 4], [11.6, 8], [10.6, 8]]}
  east wing: {max_speed: 0.4, polygon: [[16, 0], [22, 0], [22, 12], [16, 12]]}
