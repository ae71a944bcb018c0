package env

// Describer is a [View] that can put its player's decision into words, so that a comparison of two
// agents can say where they differ: "Following a pair, with 9 or more cards, A passes where B splits a set".
//
// Each method returns a handful of facts, in a fixed order. Decisions are grouped by the facts
// that they share, so a fact should be true of many: "a low rank", and not "the 3 of spades".
type Describer interface {
	// PositionFacts says what the mover faces. The first fact is the main one, such as
	// "following a pair". Any others qualify it: "with 9 or more cards".
	PositionFacts() []string
	// MoveFacts says what a legal action does. Each fact follows a player's name: "splits a set".
	MoveFacts(Action) []string
}
