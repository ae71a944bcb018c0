package nn

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(tolerance float64) func(a, b float32) bool {
	return func(a, b float32) bool { return math.Abs(float64(a-b)) <= tolerance*max(1, math.Abs(float64(b))) }
}

// fixture returns the network that testdata/format1.safetensors holds.
func fixture() *Network {
	n, rng := blank(Shape{Inputs: 21, Hidden: []int{40, 33}, Actions: 30, Features: 5}), rand.New(rand.NewPCG(1, 2))
	n.Label = Label{Game: "test", Options: []byte(`{"players":2}`), Encoding: 3, Algo: "ppo"}
	for i := range n.weights {
		n.weights[i] = float32(0.2 * rng.NormFloat64())
	}
	return n
}

func TestSoftmaxSurvivesExtremeScores(t *testing.T) {
	for _, test := range [][2][]float32{
		{{3e38, -3e38}, {1, 0}},
		{{-1e30, -1e30}, {0.5, 0.5}},
		{{0, float32(math.Log(3))}, {0.25, 0.75}},
		{{-7}, {1}},
	} {
		got := make([]float32, len(test[0]))
		if Softmax(got, test[0]); !slices.EqualFunc(got, test[1], near(1e-6)) {
			t.Errorf("Softmax(%v) = %v, want %v", test[0], got, test[1])
		}
	}
}

func TestFormat1StillOpensAndIsWrittenAsBefore(t *testing.T) {
	got := must(Load("testdata/format1.safetensors"))
	if !slices.EqualFunc(got.weights, fixture().weights, near(1e-6)) || got.Label.Encoding != 3 || string(got.Label.Options) != `{"players":2}` {
		t.Errorf("read %+v with other weights or another label", got.Label)
	}
	if !bytes.Equal(must(got.Marshal()), must(os.ReadFile("testdata/format1.safetensors"))) {
		t.Error("the model was written otherwise than it was read")
	}
}

func TestBadFilesNameTheirFault(t *testing.T) {
	good := string(must(os.ReadFile("testdata/format1.safetensors")))
	edit := func(from, to string) string { return strings.Replace(good, from, to, 1) }
	for file, want := range map[string]string{
		"":                                   "empty or cut off",
		good[:100]:                           "empty or cut off",
		good[:len(good)-1]:                   "is cut off",
		good + "x":                           "longer than",
		good[:len(good)-1] + "\a":            "checksum",
		"just some text, really":             "not a model",
		"\x02\x00\x00\x00\x00\x00\x00\x00{}": "not an rlcard model",
		edit(`"rlcard_format":"1"`, `"rlcard_format":"3"`): "upgrade rlcard",
		edit(`[40,33]`, `[99999]`):                         "1 to 4096 wide",
		edit(`"F32"`, `"I32"`):                             "no F32 tensor",
	} {
		if _, err := Read(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(must(must(New(Shape{Inputs: 2, Hidden: []int{2}, Actions: 2, Features: 1}, 1)).Marshal()))
	f.Fuzz(func(t *testing.T, file []byte) {
		if n, err := Read(bytes.NewReader(file)); err == nil {
			if again := must(Read(bytes.NewReader(must(n.Marshal())))); !slices.Equal(again.weights, n.weights) {
				t.Error("the weights changed on a second trip")
			}
		}
	})
}

func TestChangingAShapeLeavesItsNetworkAlone(t *testing.T) {
	n, err := New(Shape{Inputs: 3, Hidden: []int{4}, Actions: 2}, 1)
	if err != nil {
		t.Fatal(err)
	}
	if n.Shape().Hidden[0] = 5; n.Shape().Hidden[0] != 4 {
		t.Errorf("the network's shape became %v", n.Shape())
	}
}

func TestANetworkWithoutLogitsScoresAnyActionByItsFeatures(t *testing.T) {
	n := must(Load("testdata/format2.safetensors"))
	b := NewBatch(n.Shape())
	inputs, features := AddRow(b, []int32{7, 1000})
	copy(inputs, []float32{2})
	copy(features, []float32{1, 0, 1, 10})
	// The hidden unit is 2·1+2 = 4, so the head is 4·(3,4,5) + (6,7,8).
	scores, values := NewEvaluator(n).Run(b)
	if !slices.Equal(scores, []float32{18, 248}) || values[0] != 28 || n.Label.Encoder != "tiny:size=1" {
		t.Errorf("scores %v and value %v from %+v", scores, values, n.Label)
	}
	if !bytes.Equal(must(n.Marshal()), must(os.ReadFile("testdata/format2.safetensors"))) {
		t.Error("the model was written otherwise than it was read")
	}
}

func TestACloneSharesNoWeights(t *testing.T) {
	n := fixture()
	clone := n.Clone()
	clear(n.Weights())
	if !bytes.Equal(must(clone.Marshal()), must(fixture().Marshal())) {
		t.Error("the clone is not the network as it was")
	}
}
