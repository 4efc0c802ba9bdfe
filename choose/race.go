package choose

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"ocrsweep/analysis"
	"ocrsweep/analysis/inference"
)

const (
	// Each round doubles the tables read so far, and keeps this share of an engine's settings, but at least leastKept.
	rounds, keptShare, leastKept = 4, 0.5, 2
	// The race reads at most mostRaced tables. With time for fewer than leastRaced, it tries fewer settings instead.
	mostRaced, leastRaced = 160, 16
	leastInRound          = 3
	// A setting that takes twice as long must gain doublingWorth in TEDS, and any but the likeliest changeWorth.
	doublingWorth, changeWorth = 0.003, 0.001
	// On at least leastToStop tables, a setting that is unlikely to gain noticeableGain on the leader is dropped.
	leastToStop, noticeableGain = 8, 0.004
	// unlikely is in standard errors: one chance in six.
	unlikely = 1
	// Two settings differ much on a few tables only, which a small sample may lack. So the gaps between them are taken
	// to scatter by unseenScatter more than they are seen to.
	unseenScatter = 0.03
)

// Heat is one measurement that the race asks for.
type Heat struct {
	Arms, Tables []string
	Evidence     analysis.EvidenceKind
}

// Result is what an arm made of a table.
type Result struct {
	// TEDS is nil where the table has no truth.
	TEDS *float64
	MS   float64
}

// Track measures for a race.
type Track interface {
	// Measure returns the results by arm and table. An arm that could not run has none.
	Measure(context.Context, Heat) (map[string]map[string]Result, error)
	// Affords reports whether there is time for these heats.
	Affords([]Heat) bool
}

// Search finds each engine's best setting.
type Search struct {
	*design
	traits
	contestants []*contestant
	// tables is how many the race reads in all.
	tables  int
	results map[trial]Result
	// entered lists the settings that were raced, in order, and cutShort says that time kept some out.
	entered  []entrant
	cutShort bool
}

type trial struct {
	arm, table string
	evidence   analysis.EvidenceKind
}

// entrant is one setting of one engine.
type entrant struct {
	of    *contestant
	point point
	arm   string
	// handicap is taken off its score.
	handicap float64
}

// NewSearch looks at the experiment's dataset, and settles what to try and on which of its tables.
func NewSearch(ctx context.Context, o Options) (*Search, error) {
	v, err := takeInventory(ctx, o.Experiment)
	if err != nil {
		return nil, err
	}
	s := &Search{design: newDesign(v, o.Experiment.Seed), traits: traitsOf(v), results: map[trial]Result{}}
	if s.contestants, err = o.contestants(s.traits); err != nil {
		return nil, OptionError{err}
	}
	return s, nil
}

// Combinations lists the arms of the full grid that the race stands in for.
func (s *Search) Combinations() (arms []string) {
	for _, c := range s.contestants {
		for _, p := range c.points() {
			arms = append(arms, c.arm(p))
		}
	}
	return arms
}

// Winners lists each engine's best arm so far.
func (s *Search) Winners() (arms []string) {
	for _, c := range s.contestants {
		arms = append(arms, c.arm(c.best))
	}
	return arms
}

// Reserved lists the tables that the race never reads.
func (s *Search) Reserved() []string { return ids(s.reserved()) }

// Race tries every combination, then the variants of each winner, and then the grid. Out of time, it keeps the best so far.
func (s *Search) Race(ctx context.Context, track Track) error {
	if len(s.sources) == 0 {
		return nil
	}
	err := s.race(ctx, track, s.fit(track, s.fields((*contestant).points)))
	if err == nil {
		err = s.race(ctx, track, s.fields(func(c *contestant) []point { return c.around(c.variants) }))
	}
	if err == nil {
		err = s.raceGrids(ctx, track)
	}
	if errors.Is(err, errOutOfTime) {
		s.cutShort, err = true, nil
	}
	if len(s.results) == 0 {
		// Nothing was tuned, so every document can confirm.
		s.releaseAll()
	}
	return err
}

// around lists the best setting, and that with each of the changes.
func (c *contestant) around(changes []point) []point {
	points := []point{c.best}
	for _, change := range changes {
		points = append(points, c.best.with(change))
	}
	return points
}

// fields gives each engine's entrants, the likeliest first.
func (s *Search) fields(pointsOf func(*contestant) []point) (fields [][]entrant) {
	for _, c := range s.contestants {
		var field []entrant
		for i, p := range pointsOf(c) {
			if arm := c.arm(p); !slices.ContainsFunc(field, func(e entrant) bool { return e.arm == arm }) {
				field = append(field, entrant{c, p, arm, changeWorth * float64(min(i, 1))})
			}
		}
		if !c.withdrawn && len(field) > 1 {
			fields = append(fields, field)
		}
	}
	return fields
}

// raceGrids needs labels, since the text layer is put into whatever grid there is. The best engine judges for all.
func (s *Search) raceGrids(ctx context.Context, track Track) error {
	sharing := analysis.Keep(s.contestants, func(c *contestant) bool { return len(c.grids) > 1 && !c.withdrawn && !c.wholeSystem })
	all := s.sources
	defer func() { s.sources = all }()
	if s.sources = analysis.Keep(all, func(one *source) bool { return one.kind == analysis.ByLabels }); len(s.sources) == 0 || len(sharing) == 0 {
		return nil
	}
	judge := slices.MaxFunc(sharing, func(a, b *contestant) int {
		return cmp.Compare(s.standing(a.arm(a.best), rounds).teds, s.standing(b.arm(b.best), rounds).teds)
	})
	const key = "@" + gridSetting
	var others []point
	for _, name := range judge.grids[1:] {
		others = append(others, point{key: name})
	}
	err := s.race(ctx, track, s.fields(func(c *contestant) []point {
		if c != judge {
			return nil
		}
		return c.around(others)
	}))
	for _, c := range sharing {
		c.best = c.best.with(point{key: judge.best[key]})
	}
	return err
}

// fit sizes the race to all the time that there is. What it saves by stopping early goes to the variants and the grid.
func (s *Search) fit(track Track, fields [][]entrant) [][]entrant {
	const shrink = 0.85
	for _, one := range s.sources {
		s.tables = min(mostRaced, max(s.tables, int(float64(len(one.tables))/s.weightOf(one))))
	}
	whole := map[*contestant]int{}
	for _, field := range fields {
		whole[field[0].of] = len(field)
	}
	for len(fields) > 0 && !track.Affords(s.foreseen(fields)) {
		if s.tables > leastRaced {
			s.tables = int(shrink * float64(s.tables))
			continue
		}
		// Each engine keeps the same share of its settings, so one with many, which has most to gain, keeps racing longest.
		fullest := slices.MaxFunc(fields, func(a, b []entrant) int { return cmp.Compare(len(a)*whole[b[0].of], len(b)*whole[a[0].of]) })
		at := slices.IndexFunc(fields, func(field []entrant) bool { return field[0].of == fullest[0].of })
		fields[at], s.cutShort = fullest[:len(fullest)-1], true
		fields = slices.DeleteFunc(fields, func(field []entrant) bool { return len(field) < 2 })
	}
	return fields
}

func kept(entrants int) int { return max(leastKept, int(math.Ceil(keptShare*float64(entrants)))) }

// foreseen lists the heats of a race in which nothing is settled early.
func (s *Search) foreseen(fields [][]entrant) (heats []Heat) {
	fields = slices.Clone(fields)
	for done, round := 0, 0; done < rounds; done = round {
		round = s.nextRound(fields, done)
		heats = append(heats, s.heats(fields, done, round)...)
		for i, field := range fields {
			fields[i] = first(field, kept(len(field)))
		}
	}
	return heats
}

func (s *Search) weightOf(one *source) float64 {
	var all float64
	for _, other := range s.sources {
		all += other.share
	}
	return one.share / all
}

// readBy lists a source's tables up to the end of a round.
func (s *Search) readBy(one *source, round int) []*specimen {
	inAll := min(len(one.tables), int(math.Ceil(float64(s.tables)*s.weightOf(one))))
	return first(one.tables, max(inAll>>(rounds-round), leastInRound*round))
}

// nextRound passes over the rounds after which nothing could be dropped, since each costs a start of every arm.
func (s *Search) nextRound(fields [][]entrant, done int) int {
	round := done + 1
	nothingToHalve := !slices.ContainsFunc(fields, func(field []entrant) bool { return len(field) > leastKept })
	for nothingToHalve && round < rounds && len(s.readBy(s.sources[0], round)) < leastToStop {
		round++
	}
	return round
}

// heats lists what must be measured to get from the end of one round to the end of a later one.
func (s *Search) heats(fields [][]entrant, done, round int) (heats []Heat) {
	for _, one := range s.sources {
		heat := Heat{Evidence: one.kind, Tables: ids(s.readBy(one, round)[len(s.readBy(one, done))*min(done, 1):])}
		for _, e := range slices.Concat(fields...) {
			if slices.ContainsFunc(heat.Tables, func(id string) bool { _, known := s.results[trial{e.arm, id, one.kind}]; return !known }) {
				heat.Arms = append(heat.Arms, e.arm)
			}
		}
		if len(heat.Arms) > 0 {
			heats = append(heats, heat)
		}
	}
	return heats
}

func (s *Search) race(ctx context.Context, track Track, fields [][]entrant) error {
	for done, round := 0, 0; done < rounds && len(fields) > 0; done = round {
		round = s.nextRound(fields, done)
		heats := s.heats(fields, done, round)
		if !track.Affords(heats) {
			return errOutOfTime
		}
		for _, heat := range heats {
			measured, err := track.Measure(ctx, heat)
			if err != nil {
				return err
			}
			for arm, byTable := range measured {
				for id, result := range byTable {
					s.results[trial{arm, id, heat.Evidence}] = result
				}
			}
		}
		for i, field := range fields {
			for _, e := range field {
				if !slices.ContainsFunc(s.entered, func(known entrant) bool { return known.arm == e.arm }) {
					s.entered = append(s.entered, e)
				}
			}
			fields[i] = s.survivors(field, round)
		}
		fields = slices.DeleteFunc(fields, func(field []entrant) bool { return len(field) < 2 })
	}
	return nil
}

// standing is an arm's record up to some round.
type standing struct {
	teds, ms float64
	// scores and weights go by table. The weights add up to 1.
	scores, weights map[trial]float64
}

func (s *Search) standing(arm string, round int) standing {
	st := standing{scores: map[trial]float64{}, weights: map[trial]float64{}}
	var all float64
	for _, one := range s.sources {
		scored := analysis.Keep(s.readBy(one, round), func(t *specimen) bool { return s.results[trial{arm, t.ID, one.kind}].TEDS != nil })
		weight := func(t *specimen) float64 {
			if one.kind == analysis.ByLabels {
				return cmp.Or(t.Weight, 1)
			}
			return 1
		}
		var total float64
		for _, t := range scored {
			total += weight(t)
		}
		for _, t := range scored {
			key, result, w := trial{"", t.ID, one.kind}, s.results[trial{arm, t.ID, one.kind}], one.share*weight(t)/total
			st.scores[key], st.weights[key], all = *result.TEDS, w, all+w
			st.teds, st.ms = st.teds+w**result.TEDS, st.ms+w*result.MS
		}
	}
	for key := range st.weights {
		st.weights[key] /= all
	}
	if all > 0 {
		st.teds, st.ms = st.teds/all, st.ms/all
	}
	return st
}

// gapError is the standard error of the difference between two arms' means.
func (st standing) gapError(other standing) float64 {
	var variance float64
	for key, weight := range st.weights {
		pull := weight * (st.scores[key] - other.scores[key] - st.teds + other.teds)
		variance += pull*pull + weight*weight*unseenScatter*unseenScatter
	}
	return math.Sqrt(variance)
}

// survivors makes the leader its engine's best, and returns it with those that may still overtake it.
func (s *Search) survivors(field []entrant, round int) []entrant {
	standings, most := map[string]standing{}, 0
	for _, e := range field {
		standings[e.arm] = s.standing(e.arm, round)
		most = max(most, len(standings[e.arm].scores))
	}
	if most == 0 {
		// No table so far had a truth. The next round's may.
		return first(field, kept(len(field)))
	}
	field = analysis.Keep(field, func(e entrant) bool { return len(standings[e.arm].scores) == most })
	merit := func(e entrant) float64 {
		return standings[e.arm].teds - e.handicap - doublingWorth*math.Log2(max(standings[e.arm].ms, 1))
	}
	slices.SortStableFunc(field, func(a, b entrant) int { return cmp.Compare(merit(b), merit(a)) })
	leader := field[0]
	leader.of.best = leader.point
	return analysis.Keep(first(field, kept(len(field))), func(e entrant) bool {
		return e.arm == leader.arm || most < leastToStop || merit(e)-merit(leader)+unlikely*standings[e.arm].gapError(standings[leader.arm]) > noticeableGain
	})
}

// settled reports whether the race's own tables already tell the best winner from each of the others.
func (s *Search) settled(margin float64) bool {
	winners := s.Winners()
	best := slices.MaxFunc(winners, func(a, b string) int { return cmp.Compare(s.standing(a, rounds).teds, s.standing(b, rounds).teds) })
	return !slices.ContainsFunc(winners, func(other string) bool {
		var gaps inference.Tally
		for _, one := range s.sources {
			for _, t := range one.tables {
				if ours, theirs := s.results[trial{best, t.ID, one.kind}].TEDS, s.results[trial{other, t.ID, one.kind}].TEDS; ours != nil && theirs != nil {
					gaps.Add(t.Document, 1, *ours-*theirs, 1)
				}
			}
		}
		return other != best && inference.Paired(gaps.Clusters, margin, len(winners)*(len(winners)-1)/2).Outcome == inference.Undecided
	})
}
