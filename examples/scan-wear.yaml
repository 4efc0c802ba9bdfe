# How much accuracy would I lose if my digital documents arrived as scans?
#   ocrsweep sweep examples/scan-wear.yaml --dataset MY_PDFS
engine: rapidocr
dpi: 200
degrade: [none, light, heavy]
