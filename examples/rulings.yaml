# Does erasing the ruled lines help? Mode 6 takes them for letters.
#   ocrsweep sweep examples/rulings.yaml --dataset MY_TABLES
engine: tesseract:psm=6
remove_rulings: [false, true]
