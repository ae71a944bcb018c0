package vector

import (
	"math"
	"math/rand/v2"
	"testing"
)

func randomSeries(rng *rand.Rand, spread float64) (s Series) {
	for n := range s {
		for i := range s[n] {
			s[n][i] = float32(math.Exp(spread * rng.NormFloat64()))
		}
	}
	return s
}

func TestTheTwinsGiveTheSameBits(t *testing.T) {
	if !useAVX2 {
		t.Skip("this build has only the portable functions")
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		a, b := randomSeries(rng, 4), randomSeries(rng, 0.5)
		var table [Reach]Terms
		var offsets, cards [16]uint8
		for i := range table {
			table[i] = a.At(rng.IntN(16))
			offsets[i%16], cards[i%16] = uint8(rng.IntN(Reach)), uint8(rng.IntN(5))
		}
		var fast, plain struct {
			weighed, scaled, convolved, fewer Series
			shares                            Shares
			offset, products                  Row
		}
		Weigh(&fast.weighed, &a, &table, &offsets)
		weigh(&plain.weighed, &a, &table, &offsets)
		Scale(&fast.scaled, &a, &table[0])
		scale(&plain.scaled, &a, &table[0])
		Convolve(&fast.convolved, &a, &b)
		convolve(&plain.convolved, &a, &b)
		Share(&fast.shares, &fast.fewer, &a, &b, &cards)
		share(&plain.shares, &plain.fewer, &a, &b, &cards)
		Offset(&fast.offset, &b[0], &b[1], &a[2])
		offset(&plain.offset, &b[0], &b[1], &a[2])
		Products(&fast.products, &b[0], &b[1])
		products(&plain.products, &b[0], &b[1])
		if fast != plain {
			t.Fatalf("AVX2 gives\n%+v\nand the portable code\n%+v", fast, plain)
		}
	}
}

func TestAFairShareIsBinomial(t *testing.T) {
	var hand, others, fewer Series
	var shares Shares
	hand.Set(0, Terms{1, 1.0 / 2, 1.0 / 6, 1.0 / 24})
	Convolve(&others, &hand, &hand)
	Share(&shares, &fewer, &hand, &others, &[16]uint8{4})
	for n, want := range []float32{16.0 / 81, 48.0 / 81, 72.0 / 81, 80.0 / 81} {
		if got := fewer[n][0]; math.Abs(float64(got-want)) > 1e-6 {
			t.Errorf("one hand of three gets fewer than %d of four cards with chance %v, want %v", n+1, got, want)
		}
	}
}

func TestProductsOfKnownRows(t *testing.T) {
	above, upTo, got := Ones, Ones, Row{}
	above[3], above[12], upTo[2], upTo[9] = 2, 3, 5, 7
	if Products(&got, &above, &upTo); got != (Row{6, 6, 30, 15, 15, 15, 15, 15, 15, 105, 105, 105, 35, 35, 35, 35}) {
		t.Error(got)
	}
}
