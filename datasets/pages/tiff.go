package pages

import (
	"encoding/binary"
	"fmt"
	"io"
)

// maxTIFFPages also ends a chain of pages that loops.
const maxTIFFPages = 20_000

// tiffByteOrder is nil for a file that is no TIFF.
func tiffByteOrder(file io.ReaderAt) binary.ByteOrder {
	var magic [4]byte
	if _, err := file.ReadAt(magic[:], 0); err != nil {
		return nil
	}
	return map[string]binary.ByteOrder{"II*\x00": binary.LittleEndian, "MM\x00*": binary.BigEndian}[string(magic[:])]
}

// tiffSizes follows the chain of pages. Go's TIFF package sees only the first, and OpenCV only by decoding them.
func tiffSizes(file io.ReaderAt, order binary.ByteOrder) ([]Size, error) {
	const (
		tagWidth, tagHeight, tagOrientation = 256, 257, 274
		typeShort                           = 3
		entryBytes                          = 12
		maxEntries                          = 4096 // as libtiff has it
	)
	link := make([]byte, 4)
	if _, err := file.ReadAt(link, 4); err != nil {
		return nil, errDamagedImage
	}
	var sizes []Size
	for offset := int64(order.Uint32(link)); offset != 0 || len(sizes) == 0; offset = int64(order.Uint32(link)) {
		if len(sizes) == maxTIFFPages {
			return nil, fmt.Errorf("the TIFF is damaged or past the limit of %d pages", maxTIFFPages)
		}
		var count [2]byte
		if _, err := file.ReadAt(count[:], offset); err != nil || order.Uint16(count[:]) > maxEntries {
			return nil, errDamagedImage
		}
		entries := make([]byte, int(order.Uint16(count[:]))*entryBytes+len(link))
		if _, err := file.ReadAt(entries, offset+2); err != nil {
			return nil, errDamagedImage
		}
		values := map[uint16]int{}
		for ; len(entries) > len(link); entries = entries[entryBytes:] {
			tag, value := order.Uint16(entries), int(order.Uint32(entries[8:]))
			if order.Uint16(entries[2:]) == typeShort {
				value = int(order.Uint16(entries[8:]))
			}
			// The decoder believes the first of two equal tags, so the pixel limit must too.
			if _, seen := values[tag]; !seen {
				values[tag] = value
			}
		}
		sizes = append(sizes, orientation(values[tagOrientation]).display(values[tagWidth], values[tagHeight]))
		link = entries
	}
	return sizes, nil
}
