# How finely must my PDFs be rendered? Images keep their pixels: for those, see upscaling.yaml.
#   ocrsweep sweep examples/dpi.yaml --dataset MY_PDFS
engine: tesseract:psm=6
remove_rulings: true
dpi: [150, 100, 200, 300]
rule:
  choose: cheapest
  within: 0.01
