places:
  door: [0, 1]
keep_out:
  stairs: [[6, 0], [8, 0], [8, 4]]
