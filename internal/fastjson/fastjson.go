// Package fastjson decodes the bulky files of runs and datasets as encoding/json does, in less time.
package fastjson

import (
	"encoding/json"
	jsonv2 "encoding/json/v2"
)

// onePass has encoding/json's rules, but does not go over the text a first time to look for errors.
var onePass = jsonv2.JoinOptions(json.DefaultOptionsV1(), json.ReportErrorsWithLegacySemantics(false))

// Decode leaves it to encoding/json to word an error.
func Decode[T any](data []byte) (T, error) {
	var value T
	if jsonv2.Unmarshal(data, &value, onePass) == nil {
		return value, nil
	}
	var again T
	err := json.Unmarshal(data, &again)
	return again, err
}
