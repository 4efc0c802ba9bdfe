package profiles

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"ocrsweep/internal/realdata"
)

func withFile(t *testing.T, content string) (Catalogue, error) {
	path := filepath.Join(t.TempDir(), "mine.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadCatalogue(path)
}

func TestCatalogueKeepsTheSourceList(t *testing.T) {
	data, err := os.ReadFile(realdata.Path(t, "prices", "prices.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		item, err := builtIn(t).find("item", row[1])
		usd, _ := strconv.ParseFloat(row[3], 64)
		if err != nil || item.USD != usd || string(item.Per) != row[4] || item.AsOf != row[5] || item.Source != row[6] || item.Basis != row[7] {
			t.Errorf("%q: got %+v, %v", row, item, err)
		}
	}
}

func TestPlatformIsComposedAndKeepsItsMarks(t *testing.T) {
	// 3,600 x (4 x 0.000018 + 16 x 0.000002 + 0.0001867)
	item, _ := builtIn(t).Instance("cloud-run-l4")
	if !near(item.USD, 1.04652) || item.AsOf != "2026-10-17" || !strings.Contains(item.Basis, "second-hand") {
		t.Errorf("got %+v", item)
	}
}

func TestOwnFileOverridesAndExtends(t *testing.T) {
	catalogue, err := withFile(t, "item,usd,vcpus\nc7a.xlarge,0.08,\nrack,0.5,16\ncloud-run instance-based cpu,0.00001,\ntextract tables,10\n")
	if err != nil {
		t.Fatal(err)
	}
	if spot, _ := catalogue.Instance("c7a.xlarge"); spot.USD != 0.08 || spot.Cores != 4 || spot.Provenance() != "aws, undated, your price file" {
		t.Errorf("an override keeps the hardware and drops the date: got %+v", spot)
	}
	if rack, _ := catalogue.Instance("rack"); rack.USD != 0.5 || rack.Cores != 8 {
		t.Errorf("a vCPU is a hyperthread unless said otherwise: got %+v", rack)
	}
	if platform, _ := catalogue.Instance("cloud-run-4cpu"); !near(platform.USD, 0.2016) {
		t.Errorf("a part reprices its platform: got %+v", platform)
	}
	if service, _ := catalogue.Service("textract tables"); service.USD != 10 {
		t.Errorf("an override keeps the unit: got %+v", service)
	}
}

func TestFileAsASpreadsheetSavesIt(t *testing.T) {
	for _, content := range []string{
		"\ufeffItem,USD\r\nrack,$0.25\r\n,\r\n",
		"item,usd\rrack,0.25\r",
		"Our prices;\n\nitem;usd\nrack;0,25\n",
		"\xff\xfei\x00t\x00e\x00m\x00\t\x00u\x00s\x00d\x00\n\x00r\x00a\x00c\x00k\x00\t\x00.\x002\x005\x00",
	} {
		catalogue, err := withFile(t, content)
		if rack, _ := catalogue.Instance("rack"); err != nil || rack.USD != 0.25 {
			t.Errorf("%q: got %+v, %v", content, rack, err)
		}
	}
}

func TestBadFileNamesItsFault(t *testing.T) {
	for content, want := range map[string]string{
		"":                                   "no header",
		"item,usd\n":                         "no prices",
		"item;usd\nrack;1.250":               "thousands",
		"item,usd\nrack,NaN":                 `line 2: usd is "NaN"`,
		"item,usd\nrack,-1":                  `usd is "-1"`,
		"item,usd\nrack,0,25":                "more fields than the header",
		"item,usd\nrack,\"1,250\"":           `usd is "1,250"`,
		"item,usd\nrack,":                    "has no usd",
		"item,usd\nrack,1\nRACK,2":           "line 3",
		"item,usd,per\nrack,300,month":       `per is "month"`,
		"item,usd,arch\nrack,1,x86_64":       "want amd64",
		"item,usd,vcpus,cores\nrack,1,2,4":   "more cores than vcpus",
		"item,usd,parts\nrack,,nothing":      `part "nothing"`,
		"item,usd,parts\nx,,textract tables": "no amount",
	} {
		if _, err := withFile(t, content); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "mine.csv") {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}
