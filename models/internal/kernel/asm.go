//go:build (amd64 || arm64) && !noasm

package kernel

// These routines have one version for each architecture: AVX2 also serves the AVX-512 set.
// Strides are in bytes, and no count is 0. A width, or n, is a multiple of lanes.

// pack copies a panel of b, with each row's last block first. That aligns the blocks, and
// closes the gaps between the rows, which would crowd them into a few sets of the cache.
//
//go:noescape
func pack(panel, b *float32, stride, last, rows int)

// nonzeroAlong writes a word for each row: a bit for each of its first 64 floats that is not 0.
//
//go:noescape
func nonzeroAlong(words *uint64, a *float32, stride, rows int)

// nonzeroAcross does the same for the first eight rows of a transpose.
//
//go:noescape
func nonzeroAcross(words *uint64, a *float32, stride int)

//go:noescape
func reluBackward(gradient, activation *float32, n int)

//go:noescape
func dots(dst, rows, x *float32, count, width int)

// The width of pickDots is a multiple of blockWidth.
//
//go:noescape
func pickDots(dst, rows *float32, picks *int32, x *float32, count, width int)

//go:noescape
func blend(dst, rows, weights *float32, count, width int)

//go:noescape
func subtractNext(x, shares *float32, n int)

//go:noescape
func combine(dst, a, b, c *float32, n int, p, q float32)

//go:noescape
func adam(weights, mean, square, gradient *float32, n int, step *AdamStep)

// transpose writes the transpose of eight rows, whose length is a multiple of four.
//
//go:noescape
func transpose(dst *float32, dstStride int, src *float32, srcStride, cols int)

// compress returns how many values it wrote, and expand how many it read. Both touch up to a group more.
//
//go:noescape
func compress(marks *mark, values, floats *float32, groups int) int

//go:noescape
func expand(floats *float32, marks *mark, values *float32, groups int) int
