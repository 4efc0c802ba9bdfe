package rapidocr

func addLeftovers(lines []line, ink ink) []line { return lines }
