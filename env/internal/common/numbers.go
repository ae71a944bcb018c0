package common

import (
	"strconv"
	"strings"

	"github.com/rlcard/rlcard/env"
)

// Sum returns the total of a list.
func Sum[N int | uint8](list []N) (total int) {
	for _, n := range list {
		total += int(n)
	}
	return total
}

// Join writes a list for people: "2, 5, 1".
func Join(list []int) string {
	words := make([]string, len(list))
	for i, n := range list {
		words[i] = strconv.Itoa(n)
	}
	return strings.Join(words, ", ")
}

// Size returns how many floats some blocks have together.
func Size(blocks []env.Block) (size int) {
	for _, block := range blocks {
		size += block.Size
	}
	return size
}
