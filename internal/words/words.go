// Package words phrases things for people.
package words

import "fmt"

// Plural counts a thing: "1 card", "2 cards".
func Plural(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}
