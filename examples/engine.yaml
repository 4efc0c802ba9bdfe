# Which engine reads my tables best, and which is the cheapest that comes close?
#   ocrsweep sweep examples/engine.yaml --dataset MY_TABLES
engine:
  - tesseract:psm=3
  - tesseract:psm=11
  - rapidocr
dpi: 200
rule:
  choose: cheapest
  within: 0.01
