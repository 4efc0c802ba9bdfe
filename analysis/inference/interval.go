// Package inference puts intervals around means and rates whose tables are not independent. The document is the
// unit. Nothing here is random, so the same scores always give the same interval. docs/metrics.md has the method.
package inference

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// DefaultLevel is the share of intervals that should hold the true value.
	DefaultLevel = 0.95
	// MinDocuments is the fewest that get an interval. With fewer, one is too wide to tell real engines apart.
	MinDocuments = 8
	// unseenReach is how far towards a bound the documents that a sample missed are assumed to lie.
	unseenReach = 1.0 / 3
)

// Cluster is one document's share of a ratio of sums. For a weighted mean, Num is the sum of weight x value and Den
// the sum of the weights. For time per table, Num is the milliseconds and Den the tables.
type Cluster struct{ Num, Den float64 }

// Options describe the quantity and the interval wanted. The zero Options suit any quantity that is never negative,
// such as a time.
type Options struct {
	// Level is DefaultLevel if zero.
	Level float64
	// Low and High are the least and the most that the quantity can be. A High of zero means no limit.
	Low, High float64
	// AllOrNothing says that a table is always at one bound or the other, so an unseen document may be too.
	AllOrNothing bool
	// Per is 100 for a count per 100 that has no limit. Zero means 1.
	Per float64
}

// Share is the Options of a score from 0 to 1, and Proportion those of a share of tables.
var (
	Share      = Options{High: 1}
	Proportion = Options{High: 1, AllOrNothing: true}
)

// Estimate is a value with its interval.
type Estimate struct {
	Value float64 `json:"value"`
	// Low and High are nil when there are too few documents.
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
	// Documents counts those with anything in the denominator. With none, Value means nothing.
	Documents int  `json:"documents"`
	TooFew    bool `json:"too_few_documents,omitempty"`
}

// Lower is the interval's lower limit, or the value where there is no interval.
func (e Estimate) Lower() float64 { return *cmp.Or(e.Low, &e.Value) }

// Upper is the interval's upper limit, or the value where there is no interval.
func (e Estimate) Upper() float64 { return *cmp.Or(e.High, &e.Value) }

// Map converts an estimate with a function that only rises or only falls, such as from time to throughput.
func (e Estimate) Map(convert func(float64) float64) Estimate {
	e.Value = convert(e.Value)
	if e.Low != nil {
		low, high := convert(*e.Low), convert(*e.High)
		e.Low, e.High = new(min(low, high)), new(max(low, high))
	}
	return e
}

// Ratio estimates the sum of Num over the sum of Den, with one Cluster for each document.
func Ratio(clusters []Cluster, options Options) Estimate {
	return spreadOf(clusters).estimate(options)
}

// spread is all that an interval needs to know of a sample.
type spread struct {
	value     float64
	documents float64
	// effective is how many documents of equal size would carry as much weight.
	effective float64
	variance  float64
	// skew is how much the variance of the estimate grows as the true value rises by 1.
	skew float64
}

func spreadOf(clusters []Cluster) spread {
	var s spread
	var num, den, denSquares float64
	for _, c := range clusters {
		num += c.Num
		if c.Den > 0 {
			s.documents++
			den += c.Den
			denSquares += c.Den * c.Den
		}
	}
	if den == 0 {
		return s
	}
	s.value, s.effective = num/den, den*den/denSquares
	var cubes float64
	for _, c := range clusters {
		if c.Den < den {
			// How far the value falls if this document is left out: the jackknife.
			pull := (c.Num - s.value*c.Den) / (den - c.Den)
			s.variance += pull * pull
			cubes += pull * pull * pull
		}
	}
	if s.variance > 0 {
		s.skew = cubes / s.variance
		s.variance *= (s.documents - 1) / s.documents
	}
	return s
}

// grown is the spread expected of a like sample that is factor times as large.
func (s spread) grown(factor float64) spread {
	return spread{s.value, s.documents * factor, s.effective * factor, s.variance / factor, s.skew / factor}
}

func (s spread) estimate(o Options) Estimate {
	e := Estimate{Value: s.value, Documents: int(s.documents), TooFew: s.documents < MinDocuments}
	if !e.TooFew {
		low, high := s.limits(o)
		e.Low, e.High = &low, &high
	}
	return e
}

func (s spread) limits(o Options) (low, high float64) {
	tail := (1 - cmp.Or(o.Level, DefaultLevel)) / 2
	t := distuv.StudentsT{Sigma: 1, Nu: max(s.effective-1, 1)}.Quantile(1 - tail)
	// A kind of document this common is still missed by 2.5% of samples. All comparisons share one sample, so the
	// number of them does not change that.
	unseen := 1 - math.Pow((1-DefaultLevel)/2, 1/s.documents)
	if !o.AllOrNothing {
		unseen *= unseenReach
	}
	reach := func(skew, room float64) float64 {
		// The distance d solves d² = t²(variance + skew x d), as in Wilson's interval for a proportion.
		lean := t * t * max(skew, 0) / 2
		return max(lean+math.Sqrt(lean*lean+t*t*s.variance), unseen*room)
	}
	ceiling, roomAbove := o.High, o.High-s.value
	if o.High == 0 {
		// Without a limit, an unseen document may be twice the mean or, for a small rate, all wrong.
		ceiling, roomAbove = math.Inf(1), max(s.value-o.Low, cmp.Or(o.Per, 1)-s.value)
	}
	low, high = max(o.Low, s.value-reach(-s.skew, s.value-o.Low)), min(ceiling, s.value+reach(s.skew, roomAbove))
	return min(low, s.value), max(high, s.value)
}
