image: "lab.pgm"
resolution: 0.2
origin: [-1, -2, 0.05]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
