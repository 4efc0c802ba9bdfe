# How much is lost to finding the cells, and which finder loses least? Drop truth if your truth has no cell boxes.
#   ocrsweep sweep examples/grid.yaml --dataset MY_TABLES
engine: rapidocr
grid: [truth, image, slanet]
