//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

var (
	avx512 = &Set{Name: "avx512", rows: 8, cols: 32, blocks: 4, narrower: avx2}
	avx2   = &Set{Name: "avx2", rows: 6, cols: 16, blocks: 3}
)

func accelerated() []*Set {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI1:
		return nil
	case cpu.X86.HasAVX512F:
		return []*Set{avx512, avx2}
	}
	return []*Set{avx2}
}

func (s *Set) tile(t *tileArgs) {
	if s == avx512 {
		tileAVX512(t)
	} else {
		tileAVX2(t)
	}
}

func (s *Set) strip(t *stripArgs) {
	if s == avx512 {
		stripAVX512(t)
	} else {
		stripAVX2(t)
	}
}

//go:noescape
func tileAVX512(t *tileArgs)

//go:noescape
func tileAVX2(t *tileArgs)

//go:noescape
func stripAVX512(t *stripArgs)

//go:noescape
func stripAVX2(t *stripArgs)

// packAVX2 copies a panel of b, with each row's last block first. That aligns the blocks, and
// closes the gaps between the rows, which would crowd them into a few sets of the cache.
//
//go:noescape
func packAVX2(panel, b *float32, stride, last, rows int)

// nonzeroAlongAVX2 writes a word for each row: a bit for each of its first 64 floats that is not 0.
//
//go:noescape
func nonzeroAlongAVX2(words *uint64, a *float32, stride, rows int)

// nonzeroAcrossAVX2 does the same for the first eight rows of a transpose.
//
//go:noescape
func nonzeroAcrossAVX2(words *uint64, a *float32, stride int)

// The element-wise routines wait on memory, so AVX2 serves both sets.

//go:noescape
func reluBackwardAVX2(dst, gradient, activation *float32, n int)

//go:noescape
func adamAVX2(weights, mean, square, gradient *float32, n int, step *AdamStep)

//go:noescape
func dotsAVX2(dst, rows, x *float32, count, width int)

//go:noescape
func blendAVX2(dst, rows, weights *float32, count, width int)

// Prefetch asks the CPU to bring the floats into its cache.
//
//go:noescape
func Prefetch(floats []float32)
