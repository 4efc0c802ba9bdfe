package choose

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ocrsweep/analysis"
	"ocrsweep/analysis/inference"
	"ocrsweep/pages/preprocess"
	"ocrsweep/results"
	"ocrsweep/table"
)

// group is documents of one kind, with two tables each on pages of their own.
type group struct {
	documents         int
	digital, labelled bool
}

func inventoryOf(groups ...group) *inventory {
	v := &inventory{}
	for g, one := range groups {
		for i := range 2 * one.documents {
			sample := table.Sample{ID: fmt.Sprint(g, "-", i), Document: fmt.Sprint(g, "-", i/2), Source: table.Source{Page: 1 + i%2}}
			v.tables = append(v.tables, &specimen{Sample: sample, digital: one.digital, labelled: one.labelled, drawn: true})
		}
	}
	return v
}

func TestEvidenceSuitsTheDocuments(t *testing.T) {
	for _, c := range []struct {
		groups       []group
		race, checks string
	}{
		{[]group{{1, true, false}}, "", "confirm: text layer 1.00 2"},
		{[]group{{2, true, false}}, "text layer 2", "confirm: text layer 1.00 2"},
		{[]group{{5, true, false}}, "text layer 4", "confirm: text layer 1.00 6"},
		{[]group{{10, false, true}}, "labels 4", "confirm: labels 1.00 16"},
		{[]group{{9, true, false}, {3, false, false}}, "text layer 8, worn pages 8", "confirm: text layer 0.75 13, confirm-worn: worn pages 0.25 10"},
		{[]group{{13, true, false}}, "text layer 10", "confirm: text layer 1.00 16"},
		{[]group{{30, false, false}}, "", "confirm: labels 0.00 60"},
		{[]group{{30, false, true}}, "labels 30", "confirm: labels 1.00 30"},
		{[]group{{80, false, false}, {20, false, true}}, "labels 20", "confirm: labels 1.00 180"},
		{[]group{{20, true, false}, {20, false, false}}, "text layer 20, worn pages 20", "confirm: text layer 0.50 40, confirm-worn: worn pages 0.50 20"},
		{[]group{{20, true, false}, {20, false, false}, {10, false, true}}, "text layer 20, worn pages 20", "confirm: text layer 0.40 50, confirm-scans: labels 0.60 20"},
		{[]group{{20, true, false}, {18, false, false}, {2, false, true}}, "text layer 20, worn pages 20",
			"confirm: text layer 0.50 40, confirm-scans: labels 0.00 4, confirm-worn: worn pages 0.50 20"},
	} {
		d := newDesign(inventoryOf(c.groups...), 1)
		var race, checks []string
		var raced []string
		for _, s := range d.sources {
			race, raced = append(race, fmt.Sprint(s.kind, " ", len(s.tables))), append(raced, analysis.Distinct(s.tables, d.unitOf)...)
		}
		for _, check := range d.checks() {
			tables := d.draw(check, mostConfirming, false)
			checks = append(checks, fmt.Sprintf("%s: %s %.2f %d", check.folder, check.Kind, check.Share, len(tables)))
			if slices.ContainsFunc(tables, func(one *specimen) bool { return slices.Contains(raced, d.unitOf(one)) }) {
				t.Errorf("%v: %s has a document of the race", c.groups, check.folder)
			}
		}
		if strings.Join(race, ", ") != c.race || strings.Join(checks, ", ") != c.checks {
			t.Errorf("%v: the race has %q, and the checks %q", c.groups, race, checks)
		}
	}
}

func TestThePricedRunHasTheJobsMixAndAllOfTheUsersLabels(t *testing.T) {
	d := newDesign(inventoryOf(group{300, true, true}, group{100, false, false}), 1)
	if tables := d.draw(d.checks()[0], 120, false); len(tables) != 120 || len(analysis.Keep(tables, isScanned)) != 30 {
		t.Errorf("%d scans among %d", len(analysis.Keep(tables, isScanned)), len(tables))
	}
	d = newDesign(inventoryOf(group{30, false, true}), 1)
	if own, public := d.draw(d.checks()[0], 10, true), d.draw(d.checks()[0], 10, false); len(own) != 30 || len(public) != 10 {
		t.Errorf("%d of the user's own labels, and %d of a dataset's", len(own), len(public))
	}
}

func TestTheLabelsAskedForGiveAnInterval(t *testing.T) {
	for _, c := range []struct{ documents, tablesInFirst int }{{10, 0}, {12, 0}, {200, 0}, {40, 200}} {
		for seed := range uint64(20) {
			v := inventoryOf(group{c.documents, false, false})
			for i := range c.tablesInFirst {
				v.tables = append(v.tables, &specimen{ID: fmt.Sprint("long-", i), Document: "0-0", drawn: true})
			}
			count := newDesign(v, 1).enoughLabels()
			for _, one := range first(shuffled(v.tables, seed, func(one *specimen) string { return one.ID }), count) {
				one.labelled = true
			}
			d := newDesign(v, 1)
			if got := documents(analysis.Keep(d.draw(d.checks()[0], leastConfirming, true), isLabelled)); got < inference.MinDocuments || count > preciousLabels {
				t.Errorf("%v, seed %d: %d labels confirm on %d documents", c, seed, count, got)
			}
		}
	}
}

// noisyTrack scores Tesseract as on coarse tables, where the best mode without rulings is the worst with them.
type noisyTrack struct {
	random      *rand.Rand
	reads, most int
}

func (n *noisyTrack) Affords(heats []Heat) bool {
	reads := n.reads
	for _, heat := range heats {
		reads += len(heat.Arms) * len(heat.Tables)
	}
	return reads <= n.most
}

func (n *noisyTrack) Measure(_ context.Context, heat Heat) (map[string]map[string]Result, error) {
	measured := map[string]map[string]Result{}
	for _, arm := range heat.Arms {
		has := func(part string) float64 { return map[bool]float64{true: 1}[strings.Contains(arm, part)] }
		mean := 0.7 + 0.06*has("scale=4") + has("psm=6")*(0.2*has("rulings")-0.15)
		measured[arm] = map[string]Result{}
		for _, id := range heat.Tables {
			measured[arm][id], n.reads = Result{new(mean + 0.08*n.random.NormFloat64()), 100}, n.reads+1
		}
	}
	return measured, nil
}

func raceOn(t *testing.T, track Track, seed uint64) *Search {
	t.Helper()
	s := &Search{design: newDesign(inventoryOf(group{100, false, true}), seed), results: map[trial]Result{}}
	o := Options{Engines: []string{"tesseract@grid=image"}, Experiment: results.DefaultExperiment()}
	s.contestants = must(o.contestants(traits{scans: preprocess.Likeness{DPI: 75}}))(t)
	must(0, s.Race(t.Context(), track))(t)
	return s
}

func TestRaceFindsInteractingSettingsWithAQuarterOfTheGrid(t *testing.T) {
	for seed := range uint64(10) {
		track := &noisyTrack{random: rand.New(rand.NewPCG(seed, 1)), most: 1e6}
		s := raceOn(t, track, seed)
		if got := s.Winners()[0]; got != "tesseract:psm=6@scale=4@remove_rulings=true@grid=image" || 4*track.reads > 200*len(s.Combinations()) {
			t.Errorf("seed %d: %s, in %d reads", seed, got, track.reads)
		}
	}
}

func TestRaceKeepsToItsTime(t *testing.T) {
	for _, most := range []int{0, 60, 300} {
		track := &noisyTrack{random: rand.New(rand.NewPCG(1, 1)), most: most}
		s := raceOn(t, track, 1)
		if confirming := len(s.Reserved()); confirming != map[bool]int{true: 200, false: 100}[track.reads == 0] {
			t.Errorf("after %d reads, %d tables are left to confirm", track.reads, confirming)
		}
		if track.reads > most+most/10 || track.reads < most/3 || most < 100 && !s.cutShort {
			t.Errorf("with time for %d reads it made %d, and cut short is %v", most, track.reads, s.cutShort)
		}
	}
}

func TestSpaceFollowsTheDocumentsAndTheUser(t *testing.T) {
	o := Options{Engines: []string{"tesseract:psm=6@remove-rulings=false", "rapidocr@scale=2"}, Try: []string{"tesseract:dpi=200"}, Experiment: results.DefaultExperiment()}
	s := Search{contestants: must(o.contestants(traits{mostlyPDFs: true, hasCellBoxes: true, languages: []string{"deu"}}))(t)}
	want := []string{"tesseract:lang=deu+eng,psm=6@dpi=200@remove_rulings=false@grid=fit", "rapidocr@scale=2@grid=fit", "rapidocr:preset=accurate@scale=2@grid=fit"}
	if got := s.Combinations(); !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestLanguagesAreThoseOfMuchOfTheText(t *testing.T) {
	const german = "Die Umsatzerlöse des Konzerns sind gegenüber dem Vorjahr gestiegen, während die Aufwendungen für Personal und Material nicht verändert wurden."
	const russian = "Выручка компании за отчётный год выросла по сравнению с предыдущим периодом"
	const plain = "The revenue of the group has risen since the year before, while the costs of staff and materials were the same."
	if languages, other := languagesOf([]string{russian, german, german}); !slices.Equal(languages, []string{"deu", "rus"}) || !other {
		t.Error(languages, other)
	}
	if languages, other := languagesOf(append(slices.Repeat([]string{plain}, 9), german)); !slices.Equal(languages, []string{"eng"}) || other {
		t.Error(languages, other)
	}
}

func TestAFewLikeTablesDoNotProveASmallGap(t *testing.T) {
	ahead, behind := standing{teds: 0.9, scores: map[trial]float64{}, weights: map[trial]float64{}}, standing{teds: 0.895, scores: map[trial]float64{}}
	for i := range 9 {
		key := trial{table: fmt.Sprint(i)}
		ahead.scores[key], behind.scores[key], ahead.weights[key] = 0.9, 0.895, 1.0/9
	}
	// No scatter is seen, which leaves 0.03 over the root of 9.
	if got := ahead.gapError(behind); math.Abs(got-0.01) > 1e-9 {
		t.Errorf("the standard error is %g", got)
	}
}
