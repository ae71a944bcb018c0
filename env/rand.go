package env

import (
	"math/bits"
	"strconv"
)

// Rand is a SplitMix64 random source. It is a small value, so a copy repeats its
// future. A *Rand is also a math/rand/v2 Source.
type Rand struct{ state uint64 }

// NewRand returns the source that the seed decides.
func NewRand(seed uint64) Rand { return Rand{mix(seed)} }

const golden = 0x9e3779b97f4a7c15

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	r.state += golden
	return mix(r.state)
}

// IntN returns a number from 0 to n-1.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// Float64 returns a number in [0, 1).
func (r *Rand) Float64() float64 { return float64(r.Uint64()>>11) / (1 << 53) }

// Pick returns an index with the given probabilities, which sum to 1.
// It never returns one whose probability is 0.
func (r *Rand) Pick(probabilities []float32) int {
	left, picked := float32(r.Float64()), 0
	for i, p := range probabilities {
		if p > 0 {
			picked = i
			left -= p
			if left < 0 {
				break
			}
		}
	}
	return picked
}

// Shuffle puts items in a random order.
func Shuffle[T any](items []T, r *Rand) {
	for i := len(items) - 1; i > 0; i-- {
		j := r.IntN(i + 1)
		items[i], items[j] = items[j], items[i]
	}
}

// Stream derives the seed of a named purpose, so that one seed can serve
// training and evaluation without their sharing a deal.
func Stream(seed uint64, name string) uint64 {
	for i := range len(name) {
		seed = mix(seed+golden) ^ uint64(name[i])
	}
	return mix(seed)
}

// Nth derives the seed of the nth game, table or player from their common seed.
func Nth(seed uint64, n int) uint64 { return mix(mix(seed) + golden*uint64(n+1)) }

// MarshalText writes the source's state, so that it can be kept in JSON.
func (r Rand) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, r.state, 16), nil }

// UnmarshalText reads what MarshalText wrote.
func (r *Rand) UnmarshalText(text []byte) (err error) {
	r.state, err = strconv.ParseUint(string(text), 16, 64)
	return err
}
