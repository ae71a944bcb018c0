//go:build !amd64 || noasm

package kernel

func accelerated() []*Set { return nil }

const noAssembly = "kernel: this build has no assembly"

func (s *Set) tile(*tileArgs)                          { panic(noAssembly) }
func (s *Set) strip(*stripArgs)                        { panic(noAssembly) }
func packAVX2(_, _ *float32, _, _, _ int)              { panic(noAssembly) }
func nonzeroAlongAVX2(_ *uint64, _ *float32, _, _ int) { panic(noAssembly) }
func nonzeroAcrossAVX2(_ *uint64, _ *float32, _ int)   { panic(noAssembly) }
func reluBackwardAVX2(_, _, _ *float32, _ int)         { panic(noAssembly) }
func adamAVX2(_, _, _, _ *float32, _ int, _ *AdamStep) { panic(noAssembly) }
func dotsAVX2(_, _, _ *float32, _, _ int)              { panic(noAssembly) }
func blendAVX2(_, _, _ *float32, _, _ int)             { panic(noAssembly) }

// Prefetch is a hint that this build cannot give.
func Prefetch([]float32) {}
