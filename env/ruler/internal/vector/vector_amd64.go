//go:build !noasm

package vector

// The standard library does not say what the CPU can do, and package env uses no other.
var useAVX2 = hasAVX2()

func hasAVX2() bool

//go:noescape
func weighAVX2(dst, src *Series, table *[Reach]Terms, offsets *[16]uint8)

//go:noescape
func scaleAVX2(dst, src *Series, by *Terms)

//go:noescape
func convolveAVX2(dst, a, b *Series)

//go:noescape
func shareAVX2(dst *Shares, fewer, own, others *Series, cards *[16]uint8)

//go:noescape
func offsetAVX2(dst, from, plus, minus *Row)

//go:noescape
func productsAVX2(dst, above, upTo *Row)
