package kernel

import "math"

// multiply is the portable product. It lists where each row of A is not 0, and adds up those rows of B.
func multiply(p *Product) {
	c := p.C[:p.M*p.N]
	if !p.Add {
		clear(c)
		for at := 0; at < len(c); at += p.N {
			copy(c[at:at+p.N], p.Bias)
		}
	}
	var nonzero [256]uint8
	for i := range p.M {
		for k := 0; k < p.K; k += len(nonzero) {
			a := p.A[i*p.ARow+k*p.ACol:]
			n := listNonzero(&nonzero, a, p.ACol, min(len(nonzero), p.K-k))
			p.addRows(c[i*p.N:][:p.N], a, p.B[k*p.N:], nonzero[:n])
		}
	}
	if p.ReLU {
		for i, x := range c {
			bits := math.Float32bits(x) // an integer, so that the compiler needs no branch
			if x < 0 {
				bits = 0
			}
			c[i] = math.Float32frombits(bits)
		}
	}
}

// listNonzero writes every index, and moves on past those that count. A branch would often be mispredicted.
//
//go:noinline
func listNonzero(indices *[256]uint8, a []float32, stride, count int) (n int) {
	for k, at := 0, 0; k < count; k, at = k+1, at+stride {
		indices[uint8(n)] = uint8(k)
		n += int((math.Float32bits(a[at])&math.MaxInt32 + math.MaxInt32) >> 31)
	}
	return n
}

// addRows adds to c some rows of b, each times its weight in a.
func (p *Product) addRows(c, a, b []float32, rows []uint8) {
	for len(rows) > 0 {
		var weights [4]float32
		var k0, k1, k2, k3 int
		if len(rows) >= 4 {
			k0, k1, k2, k3, rows = int(rows[0]), int(rows[1]), int(rows[2]), int(rows[3]), rows[4:]
			weights = [4]float32{a[k0*p.ACol], a[k1*p.ACol], a[k2*p.ACol], a[k3*p.ACol]}
		} else { // the last is repeated, with no weight
			for i, k := range rows {
				weights[i] = a[int(k)*p.ACol]
			}
			last := int(rows[len(rows)-1])
			k0, k1, k2, k3, rows = int(rows[0]), int(rows[len(rows)/2]), last, last, nil
		}
		b0, b1, b2, b3 := b[k0*p.N:][:len(c)], b[k1*p.N:][:len(c)], b[k2*p.N:][:len(c)], b[k3*p.N:][:len(c)]
		if done := addFourSSE(&c[0], &b0[0], &b1[0], &b2[0], &b3[0], &weights, len(c)); done < len(c) {
			addFour(c[done:], b0[done:], b1[done:], b2[done:], b3[done:], &weights)
		}
	}
}

func addFour(c, b0, b1, b2, b3 []float32, weights *[4]float32) {
	a0, a1, a2, a3 := weights[0], weights[1], weights[2], weights[3]
	b0, b1, b2, b3 = b0[:len(c)], b1[:len(c)], b2[:len(c)], b3[:len(c)]
	for j := range c {
		c[j] += a0*b0[j] + a1*b1[j] + (a2*b2[j] + a3*b3[j])
	}
}
