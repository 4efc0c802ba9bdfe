package datasets

import (
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ocrsweep/table"
)

// pubTabNet has images of single tables. Their labels are lines of tokens with text boxes, or one JSON object of HTML.
var pubTabNet = format{"pubtabnet", isPubTabNet, readPubTabNet}

var (
	inlineTag     = regexp.MustCompile(`^</?[a-z]+>$`)
	pubTabNetName = regexp.MustCompile(`^PMC\d+_\d+_\d+\.png$`)
)

type pubTabNetLine struct {
	Filename, Split string
	HTML            struct {
		Structure struct{ Tokens []string }
		Cells     []struct {
			Tokens []string
			BBox   table.Box
		}
	}
}

func isPubTabNet(r *reader, file string) bool {
	return hasSuffix(file, ".jsonl") && r.holds(file, `"filename"`, `"html"`, `"tokens"`) ||
		isLabelsJSON(file) && r.holds(file, `.png"`, `"html"`, `<td`) &&
			!r.holds(file, `"layout_dets"`) && !r.holds(file, `"elements"`)
}

// isLabelsJSON passes over PubTables-1M's word files, of which there are too many to look into.
func isLabelsJSON(file string) bool { return hasSuffix(file, ".json") && !hasSuffix(file, wordsSuffix) }

// climbFromSplit recognises a folder that holds nothing but PubTabNet's images, below their labels.
func (r *reader) climbFromSplit() bool {
	if r.oneFile || len(r.given) == 0 || slices.ContainsFunc(r.given, func(file string) bool { return !pubTabNetName.MatchString(file) }) {
		return false
	}
	entries, _ := os.ReadDir(filepath.Dir(r.info.Root))
	var labels []string
	for _, entry := range entries {
		if above := (&reader{info: Info{Root: filepath.Dir(r.info.Root)}}); isPubTabNet(above, entry.Name()) {
			labels = append(labels, entry.Name())
		}
	}
	if len(labels) > 0 {
		r.info.Root, r.split, r.given = filepath.Dir(r.info.Root), filepath.Base(r.info.Root), labels
	}
	return len(labels) > 0
}

// pubTabNetImage finds a labelled image. It is not wanted when it lies outside the split that the user named.
func (r *reader) pubTabNetImage(dir, name string) (image string, wanted bool) {
	if r.split != "" {
		image = path.Join(r.split, name)
		return image, r.exists(image)
	}
	image, _ = r.find(path.Join(dir, name))
	return image, true
}

func readPubTabNet(r *reader) error {
	for _, file := range r.givenWhere(isPubTabNet) {
		read := readPubTabNetObject
		if hasSuffix(file, ".jsonl") {
			read = readPubTabNetLines
		}
		if err := read(r, file); err != nil {
			return err
		}
	}
	return nil
}

func readPubTabNetObject(r *reader, file string) error {
	for name, entry := range members[struct{ HTML string }](r, file) {
		image, wanted := r.pubTabNetImage(path.Dir(file), name)
		if !wanted {
			continue
		}
		if err := r.addHTML(articleSample("pubtabnet", image), 0, file, entry.HTML); err != nil {
			return err
		}
	}
	return nil
}

func readPubTabNetLines(r *reader, file string) error {
	dir := path.Dir(file)
	inFolders := slices.ContainsFunc([]string{"train", "val", "test"}, func(split string) bool { return r.isDir(path.Join(dir, split)) })
	for number, data := range r.lines(file, func(err error) { r.leaveOut(file, "", err) }) {
		var line pubTabNetLine
		if err := json.Unmarshal(data, &line); err != nil {
			r.leaveOut(file, "", fmt.Errorf("line %d: %w", number, err))
			continue
		}
		// The official file labels every split, and most people unpack only one.
		if inFolders && r.split == "" && !r.isDir(path.Join(dir, line.Split)) {
			continue
		}
		image, wanted := r.pubTabNetImage(path.Join(dir, line.Split), line.Filename)
		if !wanted {
			continue
		}
		sample := articleSample("pubtabnet", image)
		truth, err := line.table()
		if err != nil {
			r.leaveOut(file, sample.ID, err)
			continue
		}
		sample.Truth = &truth
		if line.Split != "" {
			sample.Tags["split"] = line.Split
		}
		if err := r.add(sample, 0); err != nil {
			return err
		}
	}
	return nil
}

// table puts each cell's tokens before its closing tag. A token is an inline tag or one character.
func (l pubTabNetLine) table() (table.Table, error) {
	var markup strings.Builder
	cells := l.HTML.Cells
	for _, token := range l.HTML.Structure.Tokens {
		if token == "</td>" && len(cells) > 0 {
			for _, piece := range cells[0].Tokens {
				if !inlineTag.MatchString(piece) {
					piece = html.EscapeString(piece)
				}
				markup.WriteString(piece)
			}
			cells = cells[1:]
		}
		markup.WriteString(token)
	}
	truth, err := table.ParseHTML("<html><body><table>" + markup.String() + "</table></body></html>")
	if err != nil {
		return truth, err
	}
	if len(truth.Cells) != len(l.HTML.Cells) {
		return truth, fmt.Errorf("the structure has %d cells, but %d are listed", len(truth.Cells), len(l.HTML.Cells))
	}
	for i, cell := range l.HTML.Cells {
		if truth.Cells[i].Text != "" {
			truth.Cells[i].TextBox = cell.BBox
		}
	}
	return truth, nil
}

// articleSample starts a table whose image is named after its PubMed Central article, as in PMC1234_table_0.jpg.
func articleSample(source, image string) table.Sample {
	id := stem(path.Base(image))
	document := id
	if strings.HasPrefix(id, "PMC") {
		document, _, _ = strings.Cut(id, "_")
	}
	return table.Sample{
		ID: id, Document: document,
		Tags:   map[string]string{TagSource: source, TagOrigin: "digital"},
		Source: table.Source{File: image, Page: 1},
	}
}
