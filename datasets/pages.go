package datasets

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"strings"

	"ocrsweep/pages"
	"ocrsweep/table"
)

// ReadPages is Read with the page as the unit. It calls visit for every page, those without tables too, with the
// page's true tables. It also takes a plain folder of documents, or one document, whose tables are unknown.
//
// A sample with no Region is a table whose place on the page is not labelled. An unlabelled sample that has no box
// either is not given, since nothing says that it is a table. Copies of pages and of tables come with the Document
// of the first one, as Copies gives it.
func ReadPages(path string, visit func(table.Page, []table.Sample) error) (Info, error) {
	r, err := newReader(path, nil)
	if err != nil {
		return Info{}, err
	}
	r.pager = &pager{reader: r, visitPage: visit, pageIDs: map[string]bool{}}
	if documents := withoutInnerDatasets(r.given); hasPage(documents) {
		r.given = documents
	}
	if err := r.read(path); err != nil {
		return r.info, err
	}
	if r.pager.finishFile(); r.interrupted == nil && r.info.Pages == 0 && len(r.info.Problems) == 0 {
		return r.info, fmt.Errorf("dataset %s: no pages found (%s)", path, strings.Join(pages.Extensions, ", "))
	}
	return r.info, r.interrupted
}

// pager gathers a reader's tables into pages. It holds one file at a time, so a format must give a file's tables
// together. The methods that formats call do nothing on a nil pager, which is what Read has.
type pager struct {
	*reader
	visitPage func(table.Page, []table.Sample) error
	// describe lets a format complete each page, just before it is visited.
	describe func(*pendingPage)
	pageIDs  map[string]bool
	copies   *Copies
	file     pagedFile
}

// pagedFile is the file whose pages are being gathered.
type pagedFile struct {
	name           string
	pages, visited int
	// shared holds what is true of all the file's pages.
	shared table.Page
	// incomplete says that a table was left out, and its page is not known.
	incomplete bool
	pending    map[int]*pendingPage
}

// pendingPage is a page that may still get tables.
type pendingPage struct {
	table.Page
	tables []table.Sample
	// incomplete says that the page has, or may have, a table that is not among its tables.
	incomplete bool
}

// startFile visits what is left of the last file.
func (p *pager) startFile(name string, count int) {
	if p != nil {
		p.finishFile()
		p.file = pagedFile{name: name, pages: count, pending: map[int]*pendingPage{}}
	}
}

func (p *pager) finishFile() { p.visitUpTo(p.file.pages) }

// describeFile gives what holds for every page of a file: Document, Tags and Blocks.
func (p *pager) describeFile(name string, shared table.Page) {
	if p != nil && p.file.name == name {
		p.file.shared = shared
	}
}

func (p *pager) page(number int) *pendingPage {
	if p.file.pending[number] == nil {
		p.file.pending[number] = &pendingPage{
			Source: table.Source{File: p.file.name, Page: number}, Tags: map[string]string{}}
	}
	return p.file.pending[number]
}

// missTable notes that a table was left out. Its page may be zero, for unknown.
func (p *pager) missTable(source table.Source) {
	switch {
	case p == nil || p.file.name != source.File:
	case source.Page < 1 || source.Page > p.file.pages:
		p.file.incomplete = true
	default:
		p.page(source.Page).incomplete = true
	}
}

func (p *pager) addTable(s table.Sample) error {
	if s.Source.File != p.file.name || s.Source.Page <= p.file.visited {
		return cmp.Or(p.interrupted, fmt.Errorf("dataset %s: the page %s is labelled twice", p.info.Root, s.Source.File))
	}
	page, whole := p.page(s.Source.Page), s.Source.Region == table.Box{}
	page.Document, page.Source.DPI = cmp.Or(page.Document, s.Document), cmp.Or(page.Source.DPI, s.Source.DPI)
	for name, value := range s.Tags {
		if whole || name == TagSource || name == TagOrigin {
			page.Tags[name] = value
		}
	}
	if p.file.shared.Document == "" {
		p.file.shared.Document = s.Document
		if source := s.Tags[TagSource]; source != "" {
			p.file.shared.Tags = map[string]string{TagSource: source}
		}
	}
	if whole && s.Truth == nil {
		page.incomplete = true
		p.info.TablesOnPages--
	} else {
		page.tables = append(page.tables, s)
	}
	return p.interrupted
}

// visitUpTo hands on the file's pages up to and including last, which can then get no more tables.
func (p *pager) visitUpTo(last int) {
	for p.file.visited < min(last, p.file.pages) && p.interrupted == nil {
		p.file.visited++
		page := p.page(p.file.visited)
		delete(p.file.pending, p.file.visited)
		name := stem(p.file.name)
		if p.info.Format != ownFormatName {
			name = path.Base(name)
		}
		page.ID = p.newPageID(name)
		page.Document = table.EscapeName(cmp.Or(page.Document, p.file.shared.Document, name))
		page.Blocks = p.file.shared.Blocks
		maps.Copy(page.Tags, p.file.shared.Tags)
		page.incomplete = page.incomplete || p.file.incomplete
		page.TablesKnown = !page.incomplete
		if p.describe != nil {
			p.describe(page)
		}
		if p.interrupted == nil {
			p.joinCopies(page)
			p.interrupted = p.visitPage(page.Page, page.tables)
		}
	}
}

func (p *pager) joinCopies(page *pendingPage) {
	if p.copies == nil {
		// A format may move the root before its first page.
		p.copies = NewCopies(p.info.Root)
	}
	page.Document = p.copies.pageDocument(page.Page, page.tables)
	for i, s := range page.tables {
		page.tables[i].Document = p.copies.Document(s)
	}
}

// newPageID keeps the extension where the stem is taken, as a.pdf's is by a.jpg.
func (p *pager) newPageID(name string) string {
	for ; ; name += path.Ext(p.file.name) {
		id := table.EscapeName(pageName(name, p.file.visited, p.file.pages))
		if !p.pageIDs[id] {
			p.pageIDs[id] = true
			return id
		}
	}
}

// pageName is a file's stem, with the page's number if the file has several.
func pageName(stem string, page, count int) string {
	if count == 1 {
		return stem
	}
	return fmt.Sprintf("%s-p%d", stem, page)
}

// tableText is a true table's Block.Text, by which a system's text is known to be the table's.
func tableText(markup string) string {
	t, _ := table.ParseHTML(markup)
	return table.Block{Table: &t}.AllText()
}
