package analysis

import (
	"ocrsweep/metrics"
	"ocrsweep/metrics/scorefile"
	"ocrsweep/table"
)

// FileScores pools the scores of tables that were given as files, with the measures of a sweep's arm.
type FileScores struct {
	Tables   int                      `json:"tables"`
	Statuses map[scorefile.Status]int `json:"statuses"`
	Phantoms int                      `json:"phantom_grids"`
	Counts   metrics.Counts           `json:"counts"`
	Measures []Measure                `json:"metrics"`
	Buckets  []BucketScores           `json:"buckets"`
}

// Measure is one metric's mean. The Mean is nil where no table has anything to count.
type Measure struct {
	Metric Metric `json:"-"`
	Key    string `json:"key"`
	N      int    `json:"n"`
	*Mean
}

// BucketScores holds the TEDS of one size of table.
type BucketScores struct {
	Bucket        table.Bucket `json:"bucket"`
	TEDS          Measure      `json:"teds"`
	TEDSStructure Measure      `json:"teds_structure"`
}

// OfFiles pools the tables.
func OfFiles(tables []scorefile.TableScore) FileScores {
	s := FileScores{
		Tables:   len(tables),
		Statuses: map[scorefile.Status]int{scorefile.Scored: 0, scorefile.Missing: 0, scorefile.Empty: 0, scorefile.Unreadable: 0},
	}
	var records []*record
	for _, t := range tables {
		s.Statuses[t.Status]++
		s.Counts.Add(t.Counts)
		s.Phantoms += int(oneIf(t.Shape.Phantom))
		records = append(records, &record{
			Document: t.Document, Cells: t.Cells, TEDS: &t.TEDS, TEDSStructure: &t.TEDSStructure, Tau: t.Tau, Counts: &t.Counts})
	}
	for _, metric := range append([]Metric{TEDS}, Metrics...) {
		s.Measures = append(s.Measures, measureOf(metric, records))
	}
	for _, bucket := range table.Buckets {
		inBucket := Keep(records, func(r *record) bool { return r.isIn(bucket, nil) })
		s.Buckets = append(s.Buckets, BucketScores{bucket, measureOf(TEDS, inBucket), measureOf(MetricNamed("teds_structure"), inBucket)})
	}
	return s
}

func measureOf(metric Metric, records []*record) Measure {
	m := Measure{Metric: metric, Key: metric.Key, Mean: metric.of(records)}
	if m.Mean != nil {
		m.N = m.Tables
	}
	return m
}
