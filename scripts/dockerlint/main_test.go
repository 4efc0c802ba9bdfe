package main

import (
	"strings"
	"testing"
)

func TestEachFaultIsFound(t *testing.T) {
	const sound = "FROM a:1 AS build\nFROM b:1\nCOPY --from=build /x /x\nUSER 1000\nENTRYPOINT [\"x\"]\n"
	if faults := lint([]byte(sound)); len(faults) > 0 {
		t.Fatal(faults)
	}
	for _, c := range []struct{ old, new, want string }{
		{"COPY", "KOPY", "unknown instruction"},
		{"--from", "--form", "unknown flag"},
		{" AS ", " as ", "FromAsCasing"},
		{"b:1", "b", "no version"},
		{"=build", "=built", "no earlier stage"},
		{"1000", "0:0", "root"},
		{`["x"]`, "x", "JSON form"},
	} {
		if got := strings.Join(lint([]byte(strings.Replace(sound, c.old, c.new, 1))), "\n"); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.new, got, c.want)
		}
	}
}
