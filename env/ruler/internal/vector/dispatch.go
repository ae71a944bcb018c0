package vector

// Weigh multiplies the terms of each rank by the row of a table at that rank's offset.
func Weigh(dst, src *Series, table *[Reach]Terms, offsets *[16]uint8) {
	if useAVX2 {
		weighAVX2(dst, src, table, offsets)
	} else {
		weigh(dst, src, table, offsets)
	}
}

// Scale multiplies the terms of every rank by the same ones.
func Scale(dst, src *Series, by *Terms) {
	if useAVX2 {
		scaleAVX2(dst, src, by)
	} else {
		scale(dst, src, by)
	}
}

// Convolve multiplies two polynomials, which gives the series of two hands together.
func Convolve(dst, a, b *Series) {
	if useAVX2 {
		convolveAVX2(dst, a, b)
	} else {
		convolve(dst, a, b)
	}
}

// Share splits up to four cards of each rank between a hand and all the others. It writes
// to fewer the chances that the hand gets fewer than one, two, three and four of them.
func Share(dst *Shares, fewer, own, others *Series, cards *[16]uint8) {
	if useAVX2 {
		shareAVX2(dst, fewer, own, others, cards)
	} else {
		share(dst, fewer, own, others, cards)
	}
}

// Offset writes from + (plus − minus), or 0 where that is negative.
func Offset(dst, from, plus, minus *Row) {
	if useAVX2 {
		offsetAVX2(dst, from, plus, minus)
	} else {
		offset(dst, from, plus, minus)
	}
}

// Products writes, for each rank, the product of above over the higher ranks, and of upTo over it and the lower ones.
func Products(dst, above, upTo *Row) {
	if useAVX2 {
		productsAVX2(dst, above, upTo)
	} else {
		products(dst, above, upTo)
	}
}
