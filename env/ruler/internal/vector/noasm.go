//go:build !amd64 || noasm

package vector

const useAVX2 = false

var weighAVX2, scaleAVX2, convolveAVX2, shareAVX2, offsetAVX2, productsAVX2 = weigh, scale, convolve, share, offset, products
