package formats

import (
	"errors"

	"github.com/tidwall/gjson"

	"ocrsweep/table"
)

// readDocling has no words to read, so each cell and each paragraph stands for one.
func (d *Document) readDocling(root gjson.Result) {
	for _, saved := range root.Get("pages").Map() {
		page := d.page(whole(saved, "page_no"))
		page.Width, page.Height = saved.Get("size.width").Float(), saved.Get("size.height").Float()
	}
	for _, found := range root.Get("tables").Array() {
		if !found.Get("prov.0").Exists() {
			continue
		}
		page := d.page(whole(found, "prov.0.page_no"))
		page.Tables = append(page.Tables, Table{doclingBox(found.Get("prov.0"), page), func() (table.Table, error) { return doclingTable(found) }})
		for _, cell := range found.Get("data.table_cells").Array() {
			page.addDocling(cell.Get("text").Str, cell)
		}
	}
	for _, text := range root.Get("texts").Array() {
		if page := d.Pages[whole(text, "prov.0.page_no")]; page != nil {
			page.addDocling(text.Get("text").Str, text.Get("prov.0"))
		}
	}
}

func (p *Page) addDocling(text string, place gjson.Result) {
	if place.Get("bbox").IsObject() {
		p.add(table.Word{Text: text, Box: doclingBox(place, p), Line: len(p.Words) + 1})
	}
}

func doclingBox(place gjson.Result, page *Page) table.Box {
	box := place.Get("bbox")
	top, bottom := box.Get("t").Float(), box.Get("b").Float()
	if box.Get("coord_origin").Str == "BOTTOMLEFT" {
		top, bottom = page.Height-top, page.Height-bottom
	}
	return table.Box{X0: box.Get("l").Float(), Y0: min(top, bottom), X1: box.Get("r").Float(), Y1: max(top, bottom)}
}

// doclingTable follows the grid, which says which cell holds each place where the model's cells overlap.
func doclingTable(found gjson.Result) (table.Table, error) {
	root := table.Element{Tag: "table"}
	for r, places := range found.Get("data.grid").Array() {
		row := &table.Element{Tag: "tr"}
		for c, cell := range places.Array() {
			if whole(cell, "start_row_offset_idx") == r && whole(cell, "start_col_offset_idx") == c {
				row.Children = append(row.Children, flowing(cell.Get("text").Str, whole(cell, "row_span"), whole(cell, "col_span"), cell.Get("column_header").Bool()))
			}
		}
		root.Children = append(root.Children, row)
	}
	if len(root.Children) == 0 && found.Get("data.table_cells.0").Exists() {
		return table.Table{}, errors.New(`the table has no "grid": save the document with Docling's own export`)
	}
	return root.Table()
}
