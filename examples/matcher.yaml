# Does it matter how words are put into cells?
#   ocrsweep sweep examples/matcher.yaml --dataset MY_TABLES
engine: rapidocr
matcher: [overlap, centre, line]
