// Package kernel is the arithmetic under the networks: assembly for AVX2, AVX-512 and
// NEON, and a portable twin of each routine. The noasm tag leaves only the twins.
//
// Every output is summed in one fixed order, so a row's result never depends on the
// size of its batch, and the sets that have assembly agree on a product bit for bit.
package kernel

// Set is one implementation of every routine.
type Set struct {
	Name string

	rows, cols int  // of the tile that one call of its assembly multiplies; 0 if it has none
	blocks     int  // in the widest strip of a sparse product
	narrower   *Set // takes the products that are too narrow for that tile
}

// lanes is how many floats the assembly of the vector routines takes at a time.
const lanes = 8

// Chunk is how many rows go through a network's layers together: few enough to stay in the cache.
const Chunk = 192

// Available lists the sets that this CPU can run, fastest first.
func Available() []*Set { return available }

var available = append(accelerated(), &Set{Name: "portable"})

// Named returns the available set of a name, or nil.
func Named(name string) *Set {
	for _, set := range available {
		if set.Name == name {
			return set
		}
	}
	return nil
}

// whole returns how many of n floats the assembly takes.
func (s *Set) whole(n int) int {
	if s.cols == 0 {
		return 0
	}
	return n &^ (lanes - 1)
}
