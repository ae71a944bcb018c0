package models

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	G "gorgonia.org/gorgonia"

	"github.com/rlcard/rlcard/models/nn"
)

func init() {
	// It has Gorgonia's own operations, weights that are used twice, and gradients that several nodes read.
	Register("gated", func(b *Builder, observation *G.Node) *G.Node {
		width := b.Hidden[0]
		x := G.Must(G.Add(b.Dense("a", observation, width), b.ReLU(b.Linear("b", observation, width))))
		for range 2 {
			gate := G.Must(G.Sigmoid(G.Must(G.Mul(x, b.Parameter("gate", width, width)))))
			x = G.Must(G.HadamardProd(gate, G.Must(G.Tanh(b.Linear("step", x, width)))))
		}
		x = G.Must(G.BroadcastAdd(x, b.Parameter("shift", 1, width), nil, []byte{0}))
		return G.Must(G.Concat(1, G.Must(G.Rectify(x)), G.Must(G.SoftMax(x))))
	})
	for name, trunk := range map[string]Trunk{
		"dropout": func(b *Builder, x *G.Node) *G.Node { return G.Must(G.Dropout(b.Linear("a", x, 64), 0.5)) },
		"mixing": func(b *Builder, x *G.Node) *G.Node {
			return b.Linear("a", G.Must(G.Mul(G.Must(G.Mul(x, G.Must(G.Transpose(x)))), x)), 4)
		},
		"summing":  func(b *Builder, x *G.Node) *G.Node { return G.Must(G.Sum(b.Linear("a", x, 4), 1)) },
		"idle":     func(b *Builder, x *G.Node) *G.Node { b.Linear("a", x, 4); return b.Linear("b", x, 4) },
		"clashing": func(b *Builder, x *G.Node) *G.Node { return b.Linear("a", b.Linear("a", x, 4), 4) },
		"misfit":   func(b *Builder, x *G.Node) *G.Node { return G.Must(G.Add(x, b.Linear("a", x, 4))) },
		"huge":     func(b *Builder, x *G.Node) *G.Node { return b.Linear("b", b.Linear("a", x, 1<<20), 1<<20) },
		"foreign": func(b *Builder, x *G.Node) *G.Node {
			return b.Linear("a", G.Must(G.Mul(x, G.NewMatrix(x.Graph(), G.Float32, G.WithShape(3, 3), G.WithName("w")))), 4)
		},
	} {
		Register(name, trunk)
	}
}

func TestBadNetworksNameTheirFault(t *testing.T) {
	for net, want := range map[string]string{
		"dropout":         "on that position alone",
		"mixing":          "on that position alone",
		"summing":         "a row for each position",
		"idle":            `"a" has no effect`,
		"clashing":        `named "a"`,
		"misfit":          "network misfit: ",
		"huge":            "the limit is",
		"foreign":         "Builder.Parameter",
		"absent":          "not registered",
		"mlp:wide":        "no arguments",
		"residual:deep=1": "no arguments",
		"history:heads=0": "heads",
	} {
		n, err := nn.New(nn.Shape{Net: net, Inputs: 3, Hidden: []int{4}, Actions: 2}, 1)
		if err == nil {
			_, err = NewGraph(n)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", net, err, want)
		}
	}
	if _, err := (nn.Shape{Net: "history", Inputs: 3, Hidden: []int{4}}).Layers(); !errors.Is(err, nn.ErrNoMoves) {
		t.Errorf("history took an observation with no moves: %v", err)
	}
}

func TestEachNetworkPlaysFromItsFileAsItTrained(t *testing.T) {
	for _, shape := range shapes {
		n, b, _ := fixture(shape)
		wantScores, wantValues, err := must(NewGraph(n)).Run(compressed(n, b))
		loaded := must(nn.Read(bytes.NewReader(must(n.Marshal()))))
		evaluator := nn.NewEvaluator(loaded)
		scores, values := evaluator.Run(b)
		if err != nil || loaded.Shape().Name() != shape.Name() || !slices.EqualFunc(scores, wantScores, near(1e-4)) || !slices.EqualFunc(values, wantValues, near(1e-4)) {
			t.Errorf("%s: the scores start %v, want %v (%v)", shape.Name(), scores[:5], wantScores[:5], err)
		}
		from, to := b.Span(100)
		want, one := slices.Clone(scores[from:to]), nn.NewBatch(shape)
		one.CopyRow(b, 100)
		if alone, _ := evaluator.Run(one); !slices.Equal(alone, want) {
			t.Errorf("%s: a position scores %v alone, and %v in a batch", shape.Name(), alone, want)
		}
	}
}

// A stored model names its network and its layers, so what those compute must never change.
func TestStoredModelsOfEachNetworkScoreAsTheyDid(t *testing.T) {
	for name, want := range map[string][]float32{"residual": {0.88750, -0.56050, 0.32778}, "history": {0.47904, -2.10885, -0.46338}} {
		n := must(nn.Load("testdata/" + name + ".safetensors"))
		b := nn.NewBatch(n.Shape())
		inputs, features := nn.AddRow(b, []int32{0, 2})
		copy(inputs, []float32{1, 0.5, 0, 1, 0.5, 1, 0, 1})
		copy(features, []float32{1, -1})
		if got := slices.Concat(nn.NewEvaluator(n).Run(b)); !slices.EqualFunc(got, want, near(1e-4)) {
			t.Errorf("%s gives %v, want %v", name, got, want)
		}
	}
}

func TestLayerNormAndAttentionGiveKnownAnswers(t *testing.T) {
	Register("known", func(b *Builder, _ *G.Node) *G.Node {
		state, moves := b.Moves()
		return b.Attend(b.LayerNorm("norm", state), moves)
	})
	n := must(nn.New(nn.Shape{Net: "known", Inputs: 6, Hidden: []int{1}, Moves: 2, MoveSize: 2}, 1))
	// The query is (-1, 1), which matches the items by -1/√2 and 1/√2.
	if got := newForward(n)([]float32{3, 7, 1, 0, 0, 1}, 1); !slices.EqualFunc(got[:2], []float32{0.19557, 0.80443}, near(1e-4)) {
		t.Errorf("got %v", got)
	}
}
