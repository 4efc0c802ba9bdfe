package summary

import (
	"fmt"
	"strings"

	"ocrsweep/profiles"
)

// maxListed keeps a sentence readable, however many arms or tables it is about.
const maxListed = 6

// Count writes a number of things, as in "1 table" and "1,200 tables".
func Count(n int, noun string) string { return profiles.Count(float64(n), noun) }

func list(items []string) string {
	if len(items) > maxListed {
		items = append(items[:maxListed-1:maxListed-1], fmt.Sprintf("%d more", len(items)-maxListed+1))
	}
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}
