package cards

import (
	"encoding/binary"
	"strings"
)

// Counts is a hand: how many cards it has of each Rank, at most 127. The entries
// past the ace stay 0, and let it be read as two machine words.
type Counts [16]uint8

const eachByte = 0x0101010101010101

func (c *Counts) words() (low, high uint64) {
	return binary.LittleEndian.Uint64(c[:8]), binary.LittleEndian.Uint64(c[8:])
}

// AtLeast returns a bit for each rank with n or more cards, where n is from 1 to 128.
func (c *Counts) AtLeast(n int) uint16 {
	const gather = 0x0002040810204081 // moves each byte's top bit into the top byte
	low, high := c.words()
	carry := uint64(128-n) * eachByte
	return uint16((low+carry)&(eachByte<<7)*gather>>56 | (high+carry)&(eachByte<<7)*gather>>56<<8)
}

// Len returns the number of cards, of which there may be at most 255.
func (c *Counts) Len() int {
	low, high := c.words()
	return int((low + high) * eachByte >> 56)
}

// Plus returns both hands together.
func (c Counts) Plus(other Counts) Counts {
	for r := range Ranks {
		c[r] += other[r]
	}
	return c
}

// Minus returns the hand without those cards of other that it holds.
func (c Counts) Minus(other Counts) Counts {
	c.Remove(&other)
	return c
}

// Remove is Minus in place, for paths where the copies would count.
func (c *Counts) Remove(other *Counts) {
	low, high := c.words()
	otherLow, otherHigh := other.words()
	binary.LittleEndian.PutUint64(c[:8], less(low, otherLow))
	binary.LittleEndian.PutUint64(c[8:], less(high, otherHigh))
}

// less subtracts byte from byte, and stops at 0.
func less(a, b uint64) uint64 {
	difference := (a | eachByte<<7) - b
	enough := difference >> 7 & eachByte // 1 in each byte that did not borrow
	return difference & (enough * 0x7f)
}

// List returns one rank for each card, lowest first.
func (c Counts) List() []Rank {
	list := make([]Rank, 0, c.Len())
	for r := range Rank(Ranks) {
		for range c[r] {
			list = append(list, r)
		}
	}
	return list
}

// Names returns List as text. It is never nil.
func (c Counts) Names() []string {
	names := make([]string, 0, c.Len())
	for _, r := range c.List() {
		names = append(names, r.String())
	}
	return names
}

func (c Counts) String() string { return strings.Join(c.Names(), " ") }
