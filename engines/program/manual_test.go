package program

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"

	"ocrsweep/engines"
	"ocrsweep/table"
)

// fromManual starts one of the example programs that the manual links to.
func fromManual[T io.Closer](t *testing.T, role Role[T], file string) (T, engines.Facts) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip(err)
	}
	example, err := os.ReadFile("../../examples/stages/" + file)
	if err != nil {
		t.Fatal(err)
	}
	stage, facts, err := role.Start(exec.Command("python3", "-c", string(example)), engines.Config{Threads: 1, OfferPages: true}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { stage.Close() })
	return stage, facts
}

func TestTheManualsEngine(t *testing.T) {
	engine, facts := fromManual(t, Engine, "my_engine.py")
	// The second file is the shorter, and must keep nothing of the first.
	for _, rows := range []int{20, 10} {
		output, err := engine.Read(view(t, 4, rows))
		if err != nil || output.Words[0].Text != fmt.Sprint(54+rows*12, " bytes") || facts.Versions["my-engine"] != "1.0" {
			t.Errorf("%v with %v: %v", output.Words, facts, err)
		}
	}
}

func TestTheManualsPageEngine(t *testing.T) {
	engine, facts := fromManual(t, Engine, "my_page_engine.py")
	output, err := engine.Read(view(t, 100, 50))
	if err != nil || !facts.TakesPages || len(output.Blocks) != 2 {
		t.Fatalf("%+v with %+v: %v", output, facts, err)
	}
	if caption, found := output.Blocks[0], output.Blocks[1]; caption.CaptionOf != 2 || found.Table.HTML() != "<table><tr><td>100</td><td>50</td></tr></table>" {
		t.Errorf("%+v", output.Blocks)
	}
}

func TestTheManualsFinder(t *testing.T) {
	finder, _ := fromManual(t, Finder, "my_finder.py")
	if boxes, err := finder.Find(view(t, 100, 50)); err != nil || !slices.Equal(boxes, []table.Box{box(0, 25, 100, 50)}) {
		t.Errorf("%v: %v", boxes, err)
	}
}

func TestTheManualsGrid(t *testing.T) {
	grid, _ := fromManual(t, Grid, "my_grid.py")
	found, err := grid.Find(view(t, 90, 40))
	if err != nil || found.Rows != 4 || found.Cols != 3 || found.Cells[5].Area != box(60, 10, 90, 20) {
		t.Errorf("%+v: %v", found, err)
	}
}

func TestTheManualsMatcher(t *testing.T) {
	matcher, _ := fromManual(t, Matcher, "my_matcher.py")
	matched, err := matcher.Match(trueGrid(), []table.Word{
		{Text: "Net", Box: box(10, 5, 40, 20)}, {Text: "sales", Box: box(60, 5, 90, 20)}, {Text: "7", Box: box(45, 30, 70, 45)},
	})
	if err != nil || matched.Cells[0].Text != "Net sales" || matched.Cells[1].Text != "" || matched.Cells[2].Text != "7" {
		t.Errorf("%+v: %v", matched, err)
	}
}
