package nn

// Scores says what a network's scores mean, and so how it is played.
type Scores string

// The kinds of score. A label that names none has logits.
const (
	// Logits are those of a policy whose likeliest action is its best.
	Logits Scores = "logits"
	// Mixture is the logits of a policy that is meant to be sampled, such as an equilibrium.
	Mixture Scores = "mixture"
	// ActionValues differ as the actions' expected returns do. Their policy takes the highest.
	ActionValues Scores = "action_values"
)

// Policy writes the probability of each action to dst, which may be the same slice as the scores.
func (s Scores) Policy(dst, scores []float32) {
	switch {
	case len(scores) == 0:
	case s == ActionValues:
		best := Best(scores)
		clear(dst[:len(scores)])
		dst[best] = 1
	default:
		Softmax(dst, scores)
	}
}
