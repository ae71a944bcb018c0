package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func random(rng *rand.Rand, n int) []float32 {
	floats := make([]float32, n)
	for i := range floats {
		if rng.IntN(4) > 0 {
			floats[i] = float32(rng.NormFloat64())
		}
	}
	return floats
}

func near(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-4*max(1, math.Abs(float64(b))) }

func TestMultiplyAtEveryShape(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		m, n, k := 1+rng.IntN(20), 1+rng.IntN(80), 1+rng.IntN(40)
		p := Product{M: m, N: n, K: k, A: random(rng, m*k), ARow: k, ACol: 1, B: random(rng, k*n), ReLU: rng.IntN(2) == 0}
		if rng.IntN(2) == 0 {
			p.ARow, p.ACol = 1, m
		}
		want := make([]float32, m*n+1)
		if rng.IntN(2) == 0 {
			p.Bias = random(rng, n)
			want = append(slices.Repeat(p.Bias, m), 0)
		}
		for at := range m * n {
			for l := range k {
				want[at] += p.A[at/n*p.ARow+l*p.ACol] * p.B[l*n+at%n]
			}
			want[at] = max(want[at], p.floor())
		}
		want[m*n] = 7 // must survive
		for _, set := range Available() {
			p.C = slices.Repeat([]float32{7}, len(want))
			if set.Multiply(p); !slices.EqualFunc(p.C, want, near) {
				t.Fatalf("%s, %d×%d×%d:\n%v\nwant\n%v", set.Name, m, n, k, p.C, want)
			}
		}
	}
}

func TestARowDoesNotDependOnItsBatch(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	a, b := random(rng, 19*50), random(rng, 50*70)
	for _, set := range Available() {
		all, one := make([]float32, 19*70), make([]float32, 70)
		set.Multiply(Product{M: 19, N: 70, K: 50, A: a, ARow: 50, ACol: 1, B: b, C: all})
		set.Multiply(Product{M: 1, N: 70, K: 50, A: a[17*50:], ARow: 50, ACol: 1, B: b, C: one})
		if !slices.Equal(one, all[17*70:][:70]) {
			t.Errorf("%s gives a row other bits alone than in a batch", set.Name)
		}
	}
}

func TestReLULetsNaNThrough(t *testing.T) {
	for _, set := range Available() {
		c := make([]float32, 32)
		set.Multiply(Product{M: 1, N: 32, K: 1, A: []float32{float32(math.NaN())}, B: make([]float32, 32), C: c, ReLU: true})
		if !math.IsNaN(float64(c[0])) {
			t.Errorf("%s turned NaN into %v", set.Name, c[0])
		}
	}
}

func TestElementwiseRoutinesMatchTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	step := &AdamStep{Scale: 0.5, Nudge: 1e-15, Gain1: 0.1, Gain2: 0.01, Rate: 0.01, Epsilon: 1e-5}
	for _, set := range Available() {
		for n := range 40 {
			gradient, activation := random(rng, n), random(rng, n)
			got, want := random(rng, n), random(rng, n)
			set.ReLUBackward(got, gradient, activation)
			if reluBackward(want, gradient, activation); !slices.Equal(got, want) {
				t.Fatalf("%s gates to %v, want %v", set.Name, got, want)
			}
			rows, three, sums := random(rng, 3*n), random(rng, 3), make([]float32, 6)
			set.Blend(got, rows, three)
			set.Dots(sums[:3], rows, gradient)
			dots(sums[3:], rows, gradient)
			if blend(want, rows, three); !slices.EqualFunc(got, want, near) || !slices.EqualFunc(sums[:3], sums[3:], near) {
				t.Fatalf("%s blends to %v, want %v; its dots and their twins are %v", set.Name, got, want, sums)
			}
			got = append(random(rng, 2*n), make([]float32, n)...)
			want = slices.Clone(got)
			for range 3 {
				set.Adam(got[:n], got[n:2*n], got[2*n:], gradient, step)
				adam(want[:n], want[n:2*n], want[2*n:], gradient, step)
			}
			if !slices.EqualFunc(got, want, near) {
				t.Fatalf("%s steps to %v, want %v", set.Name, got, want)
			}
		}
	}
}

func TestSkippingZerosChangesNoBit(t *testing.T) {
	rng, scratch := rand.New(rand.NewPCG(5, 5)), &Scratch{}
	for range 200 {
		m, n, k := 1+rng.IntN(40), 16+rng.IntN(220), 50+rng.IntN(160)
		p := Product{M: m, N: n, K: k, A: thinned(rng, m*k, rng.Float64()), ARow: k, ACol: 1, B: random(rng, k*n), ReLU: rng.IntN(2) == 0}
		if rng.IntN(2) == 0 {
			p.ARow, p.ACol = 1, m
		}
		if rng.IntN(2) == 0 {
			p.Bias = random(rng, n)
		}
		for _, set := range Available() {
			dense, sparse := p, p
			dense.C, sparse.C, sparse.Sparse = slices.Repeat([]float32{7}, m*n+1), slices.Repeat([]float32{7}, m*n+1), scratch
			set.Multiply(dense)
			if set.Multiply(sparse); !slices.Equal(sparse.C, dense.C) {
				t.Fatalf("%s, %d×%d×%d with strides %d and %d:\n%v\nwant\n%v", set.Name, m, n, k, p.ARow, p.ACol, sparse.C, dense.C)
			}
		}
	}
}

// thinned returns n floats, of which about a share are not 0.
func thinned(rng *rand.Rand, n int, share float64) []float32 {
	floats := make([]float32, n)
	for i := range floats {
		if rng.Float64() < share {
			floats[i] = float32(rng.NormFloat64())
		}
	}
	return floats
}

// The sparse rate counts the zeros that are skipped. A fifth of its inputs are not zero.
func BenchmarkMultiply(b *testing.B) {
	rng := rand.New(rand.NewPCG(4, 4))
	const m, n, k = 256, 128, 256
	p := Product{M: m, N: n, K: k, A: thinned(rng, m*k, 0.2), ARow: k, ACol: 1, B: random(rng, k*n), C: make([]float32, m*n)}
	for _, set := range Available() {
		for name, scratch := range map[string]*Scratch{"dense": nil, "sparse": {}} {
			b.Run(set.Name+"/"+name, func(b *testing.B) {
				p.Sparse = scratch
				for b.Loop() {
					set.Multiply(p)
				}
				b.ReportMetric(2*m*n*k*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
			})
		}
	}
}
