//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

var (
	avx512 = &Set{Name: "avx512", rows: 8, cols: 32, blocks: 4, narrower: avx2}
	avx2   = &Set{Name: "avx2", rows: 6, cols: 16, blocks: 3}
)

func accelerated() []*Set {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI1 || !cpu.X86.HasPOPCNT:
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

// addFourSSE is addFour, with the same bits, for as many floats as it returns. Every x86-64 CPU has SSE,
// and those without AVX2 are nearly all that still run the portable set.
//
//go:noescape
func addFourSSE(c, b0, b1, b2, b3 *float32, weights *[4]float32, n int) int
