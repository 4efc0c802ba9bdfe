package pages

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // for image.DecodeConfig
	_ "image/png"  // for image.DecodeConfig
	"io"

	"github.com/bep/imagemeta"
)

var errDamagedImage = errors.New("the file is damaged or is not a PNG, JPEG or TIFF image")

// orientation is EXIF's and TIFF's number for how stored pixels are turned or mirrored for display.
type orientation int

func (o orientation) display(width, height int) Size {
	if o >= 5 && o <= 8 {
		width, height = height, width
	}
	return Size{float64(width), float64(height)}
}

// header is what an image file says before its pixels.
type header struct {
	// format is "png", "jpeg" or "tiff", going by the content and not the name.
	format string
	sizes  []Size
	// exif is the turn that is left to do after decoding. OpenCV turns a TIFF by itself.
	exif orientation
}

func readHeader(path string) (header, error) {
	file, _, err := open(path)
	if err != nil {
		return header{}, err
	}
	defer file.Close()
	return parseHeader(file)
}

func parseHeader(file interface {
	io.ReadSeeker
	io.ReaderAt
}) (h header, err error) {
	if order := tiffByteOrder(file); order != nil {
		h.format = "tiff"
		if h.sizes, err = tiffSizes(file, order); err != nil {
			return header{}, err
		}
	} else {
		config, format, err := image.DecodeConfig(bufio.NewReader(file))
		if err != nil || (format != "png" && format != "jpeg") {
			return header{}, errDamagedImage
		}
		exif := exifOrientation(file, format)
		h = header{format, []Size{exif.display(config.Width, config.Height)}, exif}
	}
	for i, size := range h.sizes {
		if size.Box().Empty() {
			return header{}, errDamagedImage
		}
		if err := checkPixels(size.Width, size.Height); err != nil {
			return header{}, fmt.Errorf("page %d: %w", i+1, err)
		}
	}
	return h, nil
}

// exifOrientation treats damaged metadata as viewers do: as absent.
func exifOrientation(file io.ReadSeeker, format string) (o orientation) {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return 0
	}
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: file, Sources: imagemeta.EXIF,
		ImageFormat:     map[string]imagemeta.ImageFormat{"png": imagemeta.PNG, "jpeg": imagemeta.JPEG}[format],
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == "Orientation" && tag.Namespace == "IFD0" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			value, _ := tag.Value.(uint16)
			o = orientation(value)
			return imagemeta.ErrStopWalking
		},
	})
	return o
}
