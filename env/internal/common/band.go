package common

import "strconv"

// Band words which of three ranges a count lies in, given where the first two end: "at most 4", "5 to 8" or "9 or more".
func Band(n, low, middle int) string {
	switch {
	case n > middle:
		return strconv.Itoa(middle+1) + " or more"
	case n > low && middle == low+1, n == 0 && low == 0:
		return strconv.Itoa(n)
	case n > low:
		return strconv.Itoa(low+1) + " to " + strconv.Itoa(middle)
	}
	return "at most " + strconv.Itoa(low)
}
