// Package vector is the arithmetic of Ruler's belief, on all the ranks of a hand at once.
//
// Each function has a twin in AVX2 that gives the same bits. So that they agree, the portable ones
// add and multiply in the order of the vector code, and convert products to float32, which forbids fusing them.
package vector

// Row has a float for each rank, and three to spare.
type Row [16]float32

// Ones is a row of ones. It is never written.
var Ones = Row{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}

// Terms has the coefficients of x to x⁴ in a polynomial whose constant is 1. That of xⁿ weighs the ways to hold n cards.
type Terms [4]float32

// Series has the Terms of each rank.
type Series [4]Row

// At returns the terms of one rank.
func (s *Series) At(i int) Terms { return Terms{s[0][i], s[1][i], s[2][i], s[3][i]} }

// Set replaces the terms of one rank.
func (s *Series) Set(i int, t Terms) { s[0][i], s[1][i], s[2][i], s[3][i] = t[0], t[1], t[2], t[3] }

// Least and Most bound what Weigh writes, so that no evidence makes a legal deal impossible.
const Least, Most = 0.005, 200

// Reach is how many rows of a table Weigh can reach. All its offsets must be less.
const Reach = 48

func weigh(dst, src *Series, table *[Reach]Terms, offsets *[16]uint8) {
	for i, offset := range offsets {
		for n, factor := range &table[offset] {
			if dst[n][i] = src[n][i] * factor; dst[n][i] < Least {
				dst[n][i] = Least
			} else if dst[n][i] > Most {
				dst[n][i] = Most
			}
		}
	}
}

func scale(dst, src *Series, by *Terms) {
	for n, factor := range by {
		for i, x := range &src[n] {
			dst[n][i] = x * factor
		}
	}
}

func convolve(dst, a, b *Series) {
	for i := range len(Row{}) {
		a1, a2, a3, b1, b2, b3 := a[0][i], a[1][i], a[2][i], b[0][i], b[1][i], b[2][i]
		dst[3][i] = a[3][i] + b[3][i] + float32(a3*b1) + float32(a2*b2) + float32(a1*b3)
		dst[2][i] = a3 + b3 + float32(a2*b1) + float32(a1*b2)
		dst[1][i] = a2 + b2 + float32(a1*b1)
		dst[0][i] = a1 + b1
	}
}

// Shares is what Share finds for a hand.
type Shares struct {
	Mean Row   // how many cards of each rank it is expected to hold
	Sets Terms // of how many ranks it is expected to hold at least one card, at least two, and so on
}

func share(dst *Shares, fewer, own, others *Series, cards *[16]uint8) {
	var atLeast Series
	for i, n := range cards {
		rest := [...]float32{0, 0, 0, 0, 1, others[0][i], others[1][i], others[2][i], others[3][i]}
		four := float32(own[3][i] * rest[n])
		three := four + float32(own[2][i]*rest[n+1])
		two := three + float32(own[1][i]*rest[n+2])
		one := two + float32(own[0][i]*rest[n+3])
		total := one + rest[n+4]
		one, two, three, four = one/total, two/total, three/total, four/total
		atLeast.Set(i, Terms{one, two, three, four})
		fewer.Set(i, Terms{1 - one, 1 - two, 1 - three, 1 - four})
		dst.Mean[i] = one + two + three + four
	}
	for n := range atLeast {
		pair := func(i int) float32 { r := &atLeast[n]; return r[i] + r[i+8] + (r[i+1] + r[i+9]) }
		dst.Sets[n] = pair(0) + pair(2) + (pair(4) + pair(6))
	}
}

func offset(dst, from, plus, minus *Row) {
	for i := range dst {
		if dst[i] = from[i] + (plus[i] - minus[i]); dst[i] < 0 {
			dst[i] = 0
		}
	}
}

func products(dst, above, upTo *Row) {
	var within Row // each block of four ranks
	var down, up [4]float32
	for block := range down {
		a, u, out := (*Terms)(above[4*block:]), (*Terms)(upTo[4*block:]), (*Terms)(within[4*block:])
		down[block], up[block] = a[0]*a[1]*(a[2]*a[3]), u[0]*u[1]*(u[2]*u[3])
		*out = Terms{a[1] * a[2] * a[3] * u[0], a[2] * a[3] * (u[0] * u[1]), a[3] * (u[0] * (u[1] * u[2])), up[block]}
	}
	near, far := [...]float32{down[1], up[0], down[3], up[2]}, [...]float32{down[2] * down[3], up[0] * up[1]}
	for i, x := range within {
		dst[i] = x * near[i/4] * far[i/8]
	}
}
