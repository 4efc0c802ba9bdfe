package datasets

import (
	"testing"

	"ocrsweep/internal/realdata"
	"ocrsweep/table"
)

func readAll(t testing.TB, path string) ([]table.Sample, Info) {
	t.Helper()
	var samples []table.Sample
	info, err := Read(path, func(s table.Sample) error {
		samples = append(samples, s)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return samples, info
}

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
