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
		m, n, k := 1+rng.IntN(20), 1+rng.IntN(140), 1+rng.IntN(90)
		if rng.IntN(10) == 0 {
			n, k = blockWidth*(1+rng.IntN(4)), 250+rng.IntN(20)
		}
		p := Product{M: m, N: n, K: k, A: random(rng, m*k), ARow: k, ACol: 1, B: random(rng, k*n)}
		if rng.IntN(2) == 0 {
			p.ARow, p.ACol = 1, m
		}
		if rng.IntN(2) == 0 {
			p.Sparse = &Scratch{}
		}
		want := make([]float32, m*n+1)
		switch rng.IntN(4) {
		case 0:
			p.Add, p.Sparse, want = true, &Scratch{}, slices.Repeat([]float32{7}, m*n+1)
		case 1, 2:
			p.Bias, p.ReLU = random(rng, n), rng.IntN(2) == 0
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
	a, b := random(rng, 19*75), random(rng, 75*70)
	for _, set := range Available() {
		for _, scratch := range []*Scratch{nil, {}} {
			all, one := make([]float32, 19*70), make([]float32, 70)
			set.Multiply(Product{M: 19, N: 70, K: 75, A: a, ARow: 75, ACol: 1, B: b, C: all, Sparse: scratch})
			set.Multiply(Product{M: 1, N: 70, K: 75, A: a[17*75:], ARow: 75, ACol: 1, B: b, C: one, Sparse: scratch})
			if !slices.Equal(one, all[17*70:][:70]) {
				t.Errorf("%s gives a row other bits alone than in a batch", set.Name)
			}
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

func TestVectorRoutinesMatchTheirTwins(t *testing.T) {
	step := &AdamStep{Scale: 0.5, Nudge: 1e-15, Gain1: 0.1, Gain2: 0.01, Rate: 0.01, Epsilon: 1e-5}
	for name, routine := range map[string]func(s *Set, out, a, b []float32){
		"ReLUBackward": func(s *Set, out, a, _ []float32) { s.ReLUBackward(out[:len(a)], a) },
		"Dots":         func(s *Set, out, a, b []float32) { s.Dots(out[:3], b, a) },
		"PickDots":     func(s *Set, out, a, b []float32) { s.PickDots(out[:4], b, []int32{2, 0, 2, 1}, a) },
		"Blend":        func(s *Set, out, a, b []float32) { s.Blend(out[:len(a)], b, []float32{2, -1, 0.5}) },
		"SubtractNext": func(s *Set, out, a, _ []float32) { s.SubtractNext(out, a) },
		"Combine":      func(s *Set, out, a, b []float32) { s.Combine(out[:len(a)], 0.5, a, b, -3, out) },
		"Adam": func(s *Set, out, a, _ []float32) {
			clear(out[2*len(a):])
			for range 3 {
				s.Adam(out[:len(a)], out[len(a):], out[2*len(a):], a, step)
			}
		},
	} {
		rng := rand.New(rand.NewPCG(3, 3))
		for n := range 70 {
			before, a, b := random(rng, 3*n+4), random(rng, n), random(rng, 3*n)
			want := slices.Clone(before)
			routine(Named("portable"), want, a, b)
			for _, set := range Available() {
				got := slices.Clone(before)
				if routine(set, got, a, b); !slices.EqualFunc(got, want, near) {
					t.Fatalf("%s's %s gives %v, want %v", set.Name, name, got, want)
				}
			}
		}
	}
}

func TestTransposeAtEveryShape(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for range 100 {
		rows, cols := 1+rng.IntN(30), 1+rng.IntN(30)
		stride := rows + rng.IntN(3)
		src, want := random(rng, rows*cols), make([]float32, cols*stride)
		for at, x := range src {
			want[at%cols*stride+at/cols] = x
		}
		for _, set := range Available() {
			got := make([]float32, len(want))
			if set.Transpose(got, stride, src, rows, cols); !slices.Equal(got, want) {
				t.Fatalf("%s, %d×%d: got %v, want %v", set.Name, rows, cols, got, want)
			}
		}
	}
}

func TestCompressingLosesNoBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	values := []float32{0, 0, 1, 1, -1, 0.3, float32(math.Copysign(0, -1)), float32(math.NaN()), 1e-45}
	sameBits := func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }
	for n := range 200 {
		floats := make([]float32, n)
		for i := range floats {
			floats[i] = values[rng.IntN(len(values))]
		}
		for _, writer := range Available() {
			words := writer.Compress(writer.Compress(nil, floats), floats)
			for _, reader := range Available() {
				got := slices.Repeat([]float32{7}, 2*n+1)
				rest := reader.Expand(got[n:2*n], reader.Expand(got[:n], words))
				if len(rest) > 0 || !slices.EqualFunc(got, slices.Concat(floats, floats, []float32{7}), sameBits) {
					t.Fatalf("from %s to %s, %v became %v, with %d words left", writer.Name, reader.Name, floats, got, len(rest))
				}
			}
			if bits := slices.Repeat([]float32{0, 1}, 8*n); len(writer.Compress(nil, bits)) != n {
				t.Fatalf("%s does not take one word for 16 bits", writer.Name)
			}
		}
	}
}

// Each assembly set must give the bits of fused multiply-adds in order, so that x86 and Arm agree.
func TestTheAssemblyAgreesBitForBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	const m, n, k = 9, 96, 70
	p := Product{M: m, N: n, K: k, A: random(rng, m*k), ARow: k, ACol: 1, B: random(rng, k*n)}
	want := make([]float32, m*n)
	for at := range want {
		for l := range k {
			want[at] = float32(math.FMA(float64(p.A[at/n*k+l]), float64(p.B[l*n+at%n]), float64(want[at])))
		}
	}
	for _, set := range accelerated() {
		p.C = make([]float32, m*n)
		if set.Multiply(p); !slices.Equal(p.C, want) {
			t.Errorf("%s gives other bits", set.Name)
		}
	}
}

func TestSkippingZerosChangesNoBit(t *testing.T) {
	rng, scratch := rand.New(rand.NewPCG(5, 5)), &Scratch{}
	for range 200 {
		m, n, k := 1+rng.IntN(40), 16+rng.IntN(220), 50+rng.IntN(160)
		if rng.IntN(4) == 0 {
			n = blockWidth * (1 + rng.IntN(4))
		}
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
	const m, n, k = 192, 96, 256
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
