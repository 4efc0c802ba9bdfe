# Does enlarging help with small text, as in screenshots and web images?
#   ocrsweep sweep examples/upscaling.yaml --dataset MY_IMAGES
engine: tesseract:psm=6
remove_rulings: true
scale: [1, 2, 3, 4]
