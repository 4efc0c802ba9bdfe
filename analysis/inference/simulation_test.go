package inference

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
)

// The simulations treat the documents of a real sweep as a population, and draw from it with replacement. With -v
// they print the figures in docs/metrics.md.
const samples = 2000

// population has a Cluster for each arm and document.
type population struct {
	names []string
	arms  [][]Cluster
}

// icdar reads lines of document, cells and each arm's TEDS, and keeps the tables whose cells lie in a range.
func icdar(t *testing.T, fewest, most int) population {
	t.Helper()
	file, err := os.Open("testdata/icdar2013-teds.csv")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	lines, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	number := func(text string) float64 {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	p := population{names: lines[0][2:], arms: make([][]Cluster, len(lines[0])-2)}
	var document string
	for _, line := range lines[1:] {
		if cells := int(number(line[1])); cells < fewest || cells > most {
			continue
		}
		for a, score := range line[2:] {
			if line[0] != document {
				p.arms[a] = append(p.arms[a], Cluster{})
			}
			p.arms[a][len(p.arms[a])-1].Num += number(score)
			p.arms[a][len(p.arms[a])-1].Den++
		}
		document = line[0]
	}
	return p
}

func draw(random *rand.Rand, from []Cluster, documents int) []Cluster {
	drawn := make([]Cluster, documents)
	for i := range drawn {
		drawn[i] = from[random.IntN(len(from))]
	}
	return drawn
}

func pooled(clusters []Cluster) float64 {
	var sum Cluster
	for _, c := range clusters {
		sum.Num, sum.Den = sum.Num+c.Num, sum.Den+c.Den
	}
	return sum.Num / sum.Den
}

type method func(*rand.Rand, []Cluster) (low, high float64)

func ours(_ *rand.Rand, clusters []Cluster) (low, high float64) {
	return spreadOf(clusters).limits(Share)
}

func percentileBootstrap(random *rand.Rand, clusters []Cluster) (low, high float64) {
	means := make([]float64, 399)
	for i := range means {
		means[i] = pooled(draw(random, clusters, len(clusters)))
	}
	slices.Sort(means)
	return means[9], means[389]
}

// coverage gives, for each arm, the share of intervals that hold the population's mean.
func (p population) coverage(t *testing.T, documents int, interval method) (shares []float64) {
	t.Helper()
	var widths []float64
	for _, arm := range p.arms {
		random, truth := rand.New(rand.NewPCG(1, uint64(documents))), pooled(arm)
		var held, width float64
		for range samples {
			low, high := interval(random, draw(random, arm, documents))
			if width += high - low; low <= truth && truth <= high {
				held++
			}
		}
		shares, widths = append(shares, held/samples), append(widths, width/samples)
	}
	t.Logf("%3d documents: coverage %.3f, mean width %.3f", documents, shares, widths)
	return shares
}

func TestIntervalsCoverRealScores(t *testing.T) {
	p := icdar(t, 0, 1e6)
	t.Log(p.names)
	for _, documents := range []int{5, MinDocuments, 12, 20, 30, 45, 67, 200} {
		if worst := slices.Min(p.coverage(t, documents, ours)); documents >= MinDocuments && worst < 0.93 {
			t.Errorf("coverage falls to %.3f with %d documents", worst, documents)
		}
	}
}

func TestIntervalsCoverEachSizeBucket(t *testing.T) {
	for _, cells := range [][2]int{{0, 20}, {21, 50}, {51, 100}, {101, 1e6}} {
		t.Run(fmt.Sprint(cells), func(t *testing.T) {
			for _, documents := range []int{MinDocuments, 20, 40} {
				if worst := slices.Min(icdar(t, cells[0], cells[1]).coverage(t, documents, ours)); documents >= MinDocuments && worst < 0.93 {
					t.Errorf("coverage falls to %.3f with %d documents", worst, documents)
				}
			}
		})
	}
}

func TestPercentileBootstrapFallsShort(t *testing.T) {
	if shares := icdar(t, 0, 1e6).coverage(t, 20, percentileBootstrap); slices.Max(shares) >= 0.93 {
		t.Errorf("it covers %.3f", shares)
	}
}

func TestEqualArmsAreRarelyCalledDifferent(t *testing.T) {
	p := icdar(t, 0, 1e6)
	var means []float64
	for _, arm := range p.arms {
		means = append(means, pooled(arm))
	}
	// Each makes the arms' clusters of one document equal on average.
	for name, equalise := range map[string]func(*rand.Rand, []Cluster){
		"shuffled": func(random *rand.Rand, arms []Cluster) {
			random.Shuffle(len(arms), func(a, b int) { arms[a], arms[b] = arms[b], arms[a] })
		},
		"shifted": func(_ *rand.Rand, arms []Cluster) {
			for a := range arms {
				arms[a].Num -= means[a] * arms[a].Den
			}
		},
	} {
		for _, documents := range []int{MinDocuments, 20, 67, 200} {
			random, alarms := rand.New(rand.NewPCG(2, uint64(documents))), 0.0
			for range samples {
				sample := make([][]Cluster, documents)
				for d := range sample {
					at := random.IntN(len(p.arms[0]))
					for _, arm := range p.arms {
						sample[d] = append(sample[d], arm[at])
					}
					equalise(random, sample[d])
				}
				if anyPairDiffers(sample) {
					alarms++
				}
			}
			t.Logf("%s, %3d documents: %.4f", name, documents, alarms/samples)
			if alarms/samples > 0.05 {
				t.Errorf("%s arms are called different in %.3f of samples of %d documents", name, alarms/samples, documents)
			}
		}
	}
}

// anyPairDiffers is Paired without a margin, so that no tie can hide a false alarm.
func anyPairDiffers(documents [][]Cluster) bool {
	arms, differences := len(documents[0]), make([]Cluster, len(documents))
	for a := range arms {
		for b := range a {
			for d, document := range documents {
				differences[d] = Cluster{document[a].Num - document[b].Num, document[a].Den}
			}
			if side(spreadOf(differences).limits(gapOptions(arms*(arms-1)/2))) != Undecided {
				return true
			}
		}
	}
	return false
}
