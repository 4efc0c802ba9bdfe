package datasets

import (
	"bufio"
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxRecordBytes bounds the labels of one table or page: a line, an XML file or an entry of a JSON file.
	maxRecordBytes = 32 << 20
	// sniffBytes is how much of a file is searched for the marks of its format.
	sniffBytes = 64 << 10
)

var errLongRecord = fmt.Errorf("the labels of one table or page pass the limit of %d MB", maxRecordBytes>>20)

// text is an open file of labels. It gives out maxRecordBytes after each call of nextRecord.
type text struct {
	*os.File
	decoded io.Reader
	left    int
}

func (t *text) nextRecord() { t.left = maxRecordBytes }

func (t *text) Read(p []byte) (int, error) {
	if t.left <= 0 {
		return 0, errLongRecord
	}
	// With small reads, a scanner would search a long line again and again.
	n, err := io.ReadFull(t.decoded, p[:min(len(p), t.left)])
	if t.left -= n; errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}

func (r *reader) open(file string) (*text, error) {
	path, err := r.path(file)
	if err != nil {
		return nil, err
	}
	if stat, err := os.Stat(path); err == nil && !stat.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &text{opened, transform.NewReader(opened, unicode.BOMOverride(transform.Nop)), maxRecordBytes}, nil
}

// holds reports whether every mark occurs near the start of the file.
func (r *reader) holds(file string, marks ...string) bool {
	in, err := r.open(file)
	if err != nil {
		return false
	}
	defer in.Close()
	start, _ := io.ReadAll(io.LimitReader(in, sniffBytes))
	return !slices.ContainsFunc(marks, func(mark string) bool { return !bytes.Contains(start, []byte(mark)) })
}

func (r *reader) decodeXML(file string, into any) error {
	in, err := r.open(file)
	if err != nil {
		return err
	}
	defer in.Close()
	decoder := xml.NewDecoder(in)
	decoder.CharsetReader = charset.NewReaderLabel
	return unlessCutShort(decoder.Decode(into))
}

func (r *reader) decodeJSON(file string, into any) error {
	in, err := r.open(file)
	if err != nil {
		return err
	}
	defer in.Close()
	return unlessCutShort(json.NewDecoder(in).Decode(into))
}

func unlessCutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is empty or cut short")
	}
	return err
}

// lines yields each line that is not blank, with its number. The bytes are valid until the next one.
func (r *reader) lines(file string, fail func(error)) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		in, err := r.open(file)
		if err != nil {
			fail(err)
			return
		}
		defer in.Close()
		scanner := bufio.NewScanner(in)
		scanner.Buffer(nil, 2*maxRecordBytes)
		number := 1
		for ; scanner.Scan() && scanner.Err() == nil; number++ {
			in.nextRecord()
			if line := bytes.TrimSpace(scanner.Bytes()); len(line) > 0 && !yield(number, line) {
				return
			}
		}
		if err := scanner.Err(); err != nil {
			fail(fmt.Errorf("from line %d on: %w", number, err))
		}
	}
}

// members yields the values of a JSON file's top object or list one at a time, an object's with their keys.
func members[T any](r *reader, file string) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		in, err := r.open(file)
		if err != nil {
			r.leaveOut(file, "", err)
			return
		}
		defer in.Close()
		decoder := json.NewDecoder(in)
		opening, err := decoder.Token()
		for number := 1; err == nil && decoder.More(); number++ {
			in.nextRecord()
			var key json.Token
			if opening == json.Delim('{') {
				if key, err = decoder.Token(); err != nil {
					break
				}
			}
			name, _ := key.(string)
			var value T
			if err = decoder.Decode(&value); errors.As(err, new(*json.UnmarshalTypeError)) {
				r.leaveOut(file, "", fmt.Errorf("entry %d %s: %w", number, name, err))
				err = nil
			} else if err == nil && !yield(name, value) {
				return
			}
		}
		if err == nil {
			_, err = decoder.Token()
		}
		if err != nil {
			r.leaveOut(file, "", unlessCutShort(err))
		}
	}
}
