package profiles

import (
	"fmt"
	"math"
	"strconv"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

// Dollars writes an amount with cents, or with three significant digits where it is under a dollar.
func Dollars(usd float64) string {
	if usd < 1 {
		usd = threeDigits(usd)
	}
	if usd >= 1 || !(usd > 0) {
		return english.Sprintf("$%.2f", usd)
	}
	return fmt.Sprintf("$%.*f", 2-int(math.Floor(math.Log10(usd))), usd)
}

// Number writes three significant digits, or all the whole ones.
func Number(x float64) string {
	if x >= 100 {
		return english.Sprintf("%.0f", x)
	}
	return strconv.FormatFloat(threeDigits(x), 'f', -1, 64)
}

func threeDigits(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return rounded
}

// Count writes a number of things.
func Count(n float64, noun string) string {
	if Number(n) != "1" {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Hours writes a length of time in the unit that suits it.
func Hours(hours float64) string {
	switch {
	case hours < 2.0/60:
		return Count(hours*secondsPerHour, "second")
	case hours < 1:
		return Count(hours*60, "minute")
	case hours < 100:
		return Count(hours, "hour")
	}
	return Count(hours/24, "day")
}
