package label

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"ocrsweep/datasets"
	"ocrsweep/table"
)

// PageEdit is what a person has made of a page's boxes.
type PageEdit struct {
	Revision string    `json:"revision"`
	Boxes    []PageBox `json:"boxes"`
	Seconds  float64   `json:"seconds"`
	// Done says that every table of the page has its box.
	Done bool `json:"done"`
}

// PageBox is a table on its page. One whose ID the dataset lacks was drawn.
type PageBox struct {
	ID       string    `json:"id"`
	Box      table.Box `json:"box"`
	Rejected bool      `json:"rejected,omitempty"`
	// Locked marks a table whose truth was not made here.
	Locked bool `json:"locked,omitempty"`
}

// PageView is a page as it is shown.
type PageView struct {
	PageEdit
	Bounds table.Box `json:"bounds"`
	// NewID is what the ids of drawn tables start with. It is empty where none may be drawn: a missed table can be
	// given a weight only on a page of the random sample.
	NewID string `json:"new_id"`
}

// Page shows a page task, or the page of a table task.
func (s *Session) Page(key string) (PageView, error) {
	return locked(s, func() (PageView, error) {
		task, err := s.task(key)
		if err != nil {
			return PageView{}, err
		}
		return s.pageView(task), nil
	})
}

func (s *Session) tablesOn(page table.Source) []*datasets.Listed {
	return slices.DeleteFunc(s.dataset.Tables(), func(t *datasets.Listed) bool { return t.Source.File != page.File || t.Source.Page != page.Page })
}

// discarded reports whether a box was drawn and taken back before any work was done on it, so that it need not be shown.
func (s *Session) discarded(id string) bool {
	return s.queue.Drawn[id] != "" && s.dataset.Table(id).Rejected && s.works[keyOf(id)].Sheet == nil
}

func (s *Session) pageView(task Task) PageView {
	page := task.source
	page.Region = table.Box{}
	view := PageView{Boxes: []PageBox{}, Seconds: task.Seconds, Done: task.IsPage && task.Done, Bounds: s.regionOf(page)}
	for _, t := range s.tablesOn(page) {
		if t.ID == task.id || task.IsPage && !s.discarded(t.ID) {
			locked := t.Labelled && s.works[keyOf(t.ID)].Sheet == nil
			view.Boxes = append(view.Boxes, PageBox{t.ID, s.regionOf(t.Source), t.Rejected, locked})
		}
	}
	if view.Revision = keyOf(view.Boxes, view.Done); task.IsPage {
		view.NewID = table.EscapeName(fmt.Sprintf("%s-p%d-drawn-", strings.TrimSuffix(page.File, path.Ext(page.File)), page.Page))
	}
	return view
}

// SavePage writes a page's boxes into the dataset, and returns the new revision. A box that the edit lacks is no table.
func (s *Session) SavePage(key string, edit PageEdit) (string, error) {
	return locked(s, func() (string, error) {
		task, err := s.task(key)
		if err != nil {
			return "", err
		}
		before := s.pageView(task)
		if edit.Revision != before.Revision {
			return "", ErrStale
		}
		for _, old := range before.Boxes {
			if !slices.ContainsFunc(edit.Boxes, func(b PageBox) bool { return b.ID == old.ID }) {
				edit.Boxes = append(edit.Boxes, PageBox{ID: old.ID, Box: old.Box, Rejected: true})
			}
		}
		for _, box := range edit.Boxes {
			if err := s.changeBox(task, before, box); err != nil {
				return "", err
			}
		}
		if task.IsPage {
			task.Done = task.Done || edit.Done
			err = s.commit(key, work{Seconds: max(edit.Seconds, 0), Done: task.Done})
		} else {
			err = s.commit(key, s.works[key])
		}
		return s.pageView(task).Revision, err
	})
}

func (s *Session) changeBox(task Task, page PageView, b PageBox) error {
	t, box := s.dataset.Table(b.ID), b.Box.Intersect(page.Bounds).Rounded()
	shown := slices.IndexFunc(page.Boxes, func(old PageBox) bool { return old.ID == b.ID })
	switch {
	case box.Empty():
		return errors.New("a box is empty or lies off the page")
	case shown >= 0 && page.Boxes[shown].Locked:
		return nil
	case shown < 0 && t == nil && task.IsPage && strings.HasPrefix(b.ID, page.NewID):
		return s.addDrawn(task, b.ID, box)
	case shown < 0 && (t == nil || pageKey(t.Source) != pageKey(task.source)):
		return fmt.Errorf("the table %q is not on this page", b.ID)
	}
	if t.Rejected != b.Rejected {
		s.dataset.Reject(t, b.Rejected)
	}
	// A box that sticks out of the page has not moved for being cut at its edge.
	if box != s.regionOf(t.Source).Intersect(page.Bounds).Rounded() {
		s.dataset.Move(t, box)
	}
	return nil
}

// addDrawn gives a new table the document and the origin of its file's others.
func (s *Session) addDrawn(page Task, id string, box table.Box) error {
	sample := table.Sample{ID: id, Source: page.source}
	for _, t := range s.dataset.Tables() {
		if t.Source.File == page.source.File {
			sample.Document, sample.Tags = t.Document, map[string]string{}
			if origin := t.Tags[datasets.TagOrigin]; origin != "" {
				sample.Tags[datasets.TagOrigin] = origin
			}
		}
	}
	sample.Source.Region = box
	s.queue.Drawn[s.dataset.Add(sample).ID] = page.Key
	return s.store.save(queueFile, s.queue)
}
