package progress

import "testing"

func TestLongLabelKeepsItsEngineAndItsVariedSetting(t *testing.T) {
	for label, want := range map[string]string{
		"tesseract:psm=11": "tesseract:psm=11",
		"tesseract:lang=deu+eng,psm=11@remove_rulings=true": "tesseract:…remove_rulings=true",
	} {
		if got := shortened(label); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
