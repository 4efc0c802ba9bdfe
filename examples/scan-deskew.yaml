# Does straightening help with scans? For clean documents, add --degrade heavy to simulate some.
#   ocrsweep sweep examples/scan-deskew.yaml --dataset MY_SCANS
engine: tesseract:psm=6
dpi: 200
remove_rulings: true
deskew: [false, true]
