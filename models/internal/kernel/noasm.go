//go:build !(amd64 || arm64) || noasm

package kernel

func accelerated() []*Set { return nil }

const noAssembly = "kernel: this build has no assembly"

func (s *Set) tile(*tileArgs)                                { panic(noAssembly) }
func (s *Set) strip(*stripArgs)                              { panic(noAssembly) }
func pack(_, _ *float32, _, _, _ int)                        { panic(noAssembly) }
func nonzeroAlong(_ *uint64, _ *float32, _, _ int)           { panic(noAssembly) }
func nonzeroAcross(_ *uint64, _ *float32, _ int)             { panic(noAssembly) }
func reluBackward(_, _ *float32, _ int)                      { panic(noAssembly) }
func dots(_, _, _ *float32, _, _ int)                        { panic(noAssembly) }
func pickDots(_, _ *float32, _ *int32, _ *float32, _, _ int) { panic(noAssembly) }
func transpose(_ *float32, _ int, _ *float32, _, _ int)      { panic(noAssembly) }
func blend(_, _, _ *float32, _, _ int)                       { panic(noAssembly) }
func subtractNext(_, _ *float32, _ int)                      { panic(noAssembly) }
func combine(_, _, _, _ *float32, _ int, _, _ float32)       { panic(noAssembly) }
func adam(_, _, _, _ *float32, _ int, _ *AdamStep)           { panic(noAssembly) }
func compress(_ *mark, _, _ *float32, _ int) int             { panic(noAssembly) }
func expand(_ *float32, _ *mark, _ *float32, _ int) int      { panic(noAssembly) }

func addFourSSE(_, _, _, _, _ *float32, _ *[4]float32, _ int) int { return 0 }
