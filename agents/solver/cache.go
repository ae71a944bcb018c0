package solver

import (
	"encoding/binary"
	"math/bits"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// key is a whole position, so a match is never false: a byte for both players'
// counts of each rank in use, and then the mover's weakest legal play.
type key [cards.Ranks + 1]uint8

// keyOf gives the same key to positions that play alike. Empty ranks drop out. Nobody
// plays on their own cards, so neighbouring ranks that one player alone holds are sorted by size,
// unless they are to be kept apart.
func keyOf(mover, other *hand, floor env.Action, apart uint16) (k key) {
	mine, theirs := mover.atLeast[1], other.atLeast[1]
	held := mine | theirs
	mine, theirs = mine|apart, theirs|apart
	from, count := ruler.Cards(floor)
	run, runOwner := 0, uint16(0)
	for i, ranks := 0, held; ranks != 0; i, ranks = i+1, ranks&(ranks-1) {
		rank := lowest(ranks)
		const both = 3
		if owner := mine>>rank&1 | theirs>>rank&1<<1; owner != runOwner || owner == both {
			run, runOwner = i, owner
		}
		if rank == from && floor != ruler.Pass {
			run, k[cards.Ranks] = i, uint8(ruler.Play(cards.Rank(i), count))
		}
		total := int(mover.counts[rank] + other.counts[rank])
		code, at := uint8(total*(total+1)/2)+mover.counts[rank], i
		for ; at > run && k[at-1] > code; at-- {
			k[at] = k[at-1]
		}
		k[at] = code
	}
	return k
}

// cache remembers solved positions in fixed memory, and prefers those that cost the most.
type cache struct {
	buckets []bucket
	age     uint8 // a multiple of kinds; entries of another age are forgotten
}

// bucket fills one cache line.
type bucket [4]entry

const (
	bucketBytes = 64
	kinds       = 8 // see node.key
)

type entry struct {
	key    key
	tag    uint8 // the age, plus the kind of position
	result uint8 // twice the logarithm of the cost, plus 1 for a win
}

func newCache(bytes int) cache {
	return cache{buckets: make([]bucket, max(bytes/bucketBytes, 1)), age: kinds}
}

func (c *cache) forget() {
	c.age += kinds
	if c.age == 0 {
		clear(c.buckets)
		c.age = kinds
	}
}

func (c *cache) bucket(k *key) *bucket {
	high, low := bits.Mul64(
		binary.LittleEndian.Uint64(k[:])^0x9e3779b97f4a7c15,
		binary.LittleEndian.Uint64(k[len(k)-8:])^0xbf58476d1ce4e5b9)
	i, _ := bits.Mul64((high^low)*0x94d049bb133111eb, uint64(len(c.buckets)))
	return &c.buckets[i]
}

func (c *cache) get(k key, kind uint8) (won, known bool) {
	b := c.bucket(&k)
	for i := range b {
		if e := &b[i]; e.key == k && e.tag == c.age+kind {
			return e.result&1 == 1, true
		}
	}
	return false, false
}

func (c *cache) put(k key, kind uint8, won bool, cost int) {
	b := c.bucket(&k)
	victim := &b[0]
	for i := range b {
		if e := &b[i]; e.tag-c.age >= kinds {
			victim = e
			break
		} else if e.result < victim.result {
			victim = e
		}
	}
	*victim = entry{k, c.age + kind, uint8(2 * bits.Len(uint(cost)))}
	if won {
		victim.result++
	}
}
