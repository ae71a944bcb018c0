//go:build !noasm

package kernel

// Every arm64 CPU has NEON. Its 32 registers of four floats hold the same tiles and strips as AVX2's 16 of eight.
func accelerated() []*Set { return []*Set{{Name: "neon", rows: 6, cols: 16, blocks: 3}} }

func (*Set) tile(t *tileArgs)   { tileNEON(t) }
func (*Set) strip(t *stripArgs) { stripNEON(t) }

//go:noescape
func tileNEON(t *tileArgs)

//go:noescape
func stripNEON(t *stripArgs)

func addFourSSE(_, _, _, _, _ *float32, _ *[4]float32, _ int) int { return 0 }
