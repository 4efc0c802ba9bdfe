# Does binarising help with scans? For clean documents, add --degrade heavy to simulate some.
#   ocrsweep sweep examples/scan-binarize.yaml --dataset MY_SCANS
engine: tesseract:psm=6
dpi: 200
deskew: true
remove_rulings: true
binarize: [none, otsu, sauvola]
