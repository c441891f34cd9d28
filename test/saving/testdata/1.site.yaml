places:
  door: [1, 1]
keep_out:
  stairs: [[6, 1], [8, 1], [8, 4]]
