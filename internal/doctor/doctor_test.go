package doctor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOtherLanguagesDoNotStandInForEnglish(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "deu.traineddata"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if got := languages(folder); got.state != missing || !strings.Contains(got.detail, "copy it there") {
		t.Errorf("got %+v", got)
	}
}
