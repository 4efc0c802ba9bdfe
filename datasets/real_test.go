package datasets

import (
	"testing"

	"ocrsweep/internal/realdata"
	"ocrsweep/table"
)

func TestPublicSetsHaveTheirPublishedCounts(t *testing.T) {
	for _, want := range []struct {
		path, format string
		pages        int
		buckets      [4]int
	}{
		{"icdar2013", "icdar2013", 238, [4]int{36, 41, 34, 45}},
		{"pubtabnet", "pubtabnet", 40, [4]int{10, 11, 11, 8}},
		{"pubtabnet/examples", "pubtabnet", 20, [4]int{4, 6, 6, 4}},
		{"pubtabnet/mini_val", "pubtabnet", 20, [4]int{6, 5, 5, 4}},
		{"pubtabnet/sample_gt.json", "pubtabnet", 20, [4]int{6, 5, 5, 4}},
		{"pubtables-1m", "pubtables-1m", 213, [4]int{30, 78, 65, 40}},
		{"pubtables-1m/xml", "pubtables-1m", 213, [4]int{30, 78, 65, 40}},
		{"dp-bench", "dp-bench", 42, [4]int{21, 27, 5, 2}},
	} {
		samples, info := readAll(t, realdata.Path(t, want.path))
		var buckets [4]int
		for _, s := range samples {
			for i, bucket := range table.Buckets {
				if bucket == table.BucketOf(s.Cells()) {
					buckets[i]++
				}
			}
		}
		if info.Format != want.format || info.Pages != want.pages || buckets != want.buckets || len(info.Problems) > 0 {
			t.Errorf("%s: got %+v with buckets %v, want %+v", want.path, info, buckets, want)
		}
	}
}

func TestICDARFaultsAreMended(t *testing.T) {
	samples, _ := readAll(t, realdata.Path(t, "icdar2013"))
	byID, withText := map[string]table.Sample{}, 0
	for _, s := range samples {
		byID[s.ID] = s
		for _, cell := range s.Truth.Cells {
			if cell.Text == "" {
				continue
			}
			withText++
			if cell.TextBox.Empty() || cell.TextBox.Grow(pdfMargin-0.01).Union(s.Source.Region) != s.Source.Region {
				t.Errorf("%s: %q is at %v, and the crop at %v", s.ID, cell.Text, cell.TextBox, s.Source.Region)
			}
		}
	}
	if withText != 14114 {
		t.Errorf("%d cells have text", withText)
	}
	if got, want := byID["eu-015-t1"].Source.Region, (table.Box{X0: 55, Y0: 85, X1: 361, Y1: 308}); got.IoU(want) < 0.99 {
		t.Errorf("the table on the rotated page is at %v, want %v", got, want)
	}
	if cols := byID["us-035a-t2"].Truth.Cols; cols != 6 {
		t.Errorf("three regions side by side gave %d columns", cols)
	}
	if rows := byID["us-040-t1"].Truth.Rows; rows != 7 {
		t.Errorf("a skipped row number gave %d rows", rows)
	}
}
