package table

import (
	"encoding/json"
	"testing"
)

func TestBoxJSONKeepsTwoDecimals(t *testing.T) {
	data, err := json.Marshal(Box{-1, 0.126, 30, 1e7})
	if err != nil || string(data) != "[-1,0.13,30,10000000]" {
		t.Errorf("got %s, %v", data, err)
	}
	var box Box
	if err := json.Unmarshal([]byte("[ -1,\n 2.5e1 ,30,4 ]"), &box); err != nil || box != (Box{-1, 25, 30, 4}) {
		t.Errorf("got %v, %v", box, err)
	}
}

func TestBoxIsExactlyFourNumbers(t *testing.T) {
	for _, text := range []string{`7`, `[]`, `[1,2,3]`, `[1,2,3,4,5]`, `"1,2,3,4"`, `[1,2,3,"4"]`, `[[1,2],[3,4]]`, `[1,2,3,null]`, `[1,2,3,1e999]`} {
		if err := json.Unmarshal([]byte(text), new(Box)); err == nil {
			t.Errorf("%s was taken for a box", text)
		}
	}
}
