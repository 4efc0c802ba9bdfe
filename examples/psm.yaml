# Which page segmentation mode suits my tables?
#   ocrsweep sweep examples/psm.yaml --dataset MY_TABLES
engine: tesseract
options:
  psm: [3, 4, 6, 11]
