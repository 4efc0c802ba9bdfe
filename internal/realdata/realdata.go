// Package realdata gives tests the public datasets, which the repository may not hold.
package realdata

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns a file or folder under $OCRSWEEP_DATA. Without that variable the test is skipped; with it, missing
// data fails the test, so that CI cannot skip by accident.
func Path(tb testing.TB, elem ...string) string {
	tb.Helper()
	root := os.Getenv("OCRSWEEP_DATA")
	if root == "" {
		tb.Skip("set OCRSWEEP_DATA to the folder of real datasets to run this test")
	}
	path := filepath.Join(append([]string{root}, elem...)...)
	if _, err := os.Stat(path); err != nil {
		tb.Fatalf("OCRSWEEP_DATA is set, but: %v", err)
	}
	return path
}
