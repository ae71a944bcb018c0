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
	n, rng := must(New(Shape{Inputs: 21, Hidden: []int{40, 33}, Actions: 30, Features: 5}, 1)), rand.New(rand.NewPCG(1, 2))
	n.Label = Label{Game: "test", Options: []byte(`{"players":2}`), Encoding: 3, Algo: "ppo", Scores: Logits}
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

func TestFormat1StillOpens(t *testing.T) {
	got := must(Load("testdata/format1.safetensors"))
	if !slices.EqualFunc(got.weights, fixture().weights, near(1e-6)) || got.Label.Encoding != 3 || string(got.Label.Options) != `{"players":2}` {
		t.Errorf("read %+v with other weights or another label", got.Label)
	}
	if !bytes.Equal(got.Identity(), must(os.ReadFile("testdata/format1.safetensors"))) {
		t.Error("the model's identity has changed")
	}
}

func TestAModelSaysWhatItsScoresMean(t *testing.T) {
	old := string(must(os.ReadFile("testdata/format1.safetensors")))
	for learner, want := range map[string]Scores{`"ppo"`: Logits, `"dmc"`: ActionValues, `"dqn"`: ActionValues, `"own"`: Logits} {
		if got := must(Read(strings.NewReader(strings.Replace(old, `"ppo"`, learner, 1)))).Label.Scores; got != want {
			t.Errorf("an old model of %s has %s, want %s", learner, got, want)
		}
	}
	file := must(os.ReadFile("testdata/format3.safetensors"))
	if n := must(Read(bytes.NewReader(file))); n.Label.Scores != Mixture || !bytes.Equal(must(n.Marshal()), file) {
		t.Errorf("read %+v, or wrote it otherwise", n.Label)
	}
}

func TestEachKindOfScoreHasItsPolicy(t *testing.T) {
	for kind, want := range map[Scores][]float32{Logits: {0.25, 0.75}, Mixture: {0.25, 0.75}, ActionValues: {0, 1}} {
		got := []float32{0, float32(math.Log(3))}
		if kind.Policy(got, got); !slices.EqualFunc(got, want, near(1e-6)) {
			t.Errorf("%s: got %v, want %v", kind, got, want)
		}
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
		edit(`"rlcard_format":"1"`, `"rlcard_format":"4"`): "upgrade rlcard",
		edit(`[40,33]`, `[99999]`):                         "1 to 4096 wide",
		edit(`"F32"`, `"I32"`):                             `type "I32": save it as F32`,
		edit(`[21,40]`, `[40,21]`):                         "needs [21 40]",
		edit(`layers.2.bias`, `layers.3.bias`):             "no tensor layers.2.bias",
		edit(`[0,3360]`, `[4,3364]`):                       "overlaps",
		edit(`[0,3360]`, `[0,3356]`):                       "do not fit",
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
	if !bytes.Equal(n.Identity(), must(os.ReadFile("testdata/format2.safetensors"))) {
		t.Error("the model's identity has changed")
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

// Python's safetensors wrote the file from format1: its layers as F16, BF16 and F64, beside two other tensors.
func TestOtherNumberTypesAndExtraTensorsAreRead(t *testing.T) {
	got, want := must(Load("testdata/converted.safetensors")).layers, fixture().layers
	for i, tolerance := range []float64{3e-4, 2e-3, 1e-7} {
		if !slices.EqualFunc(got[i].Weight, want[i].Weight, near(tolerance)) || !slices.EqualFunc(got[i].Bias, want[i].Bias, near(tolerance)) {
			t.Errorf("layer %d starts %v, want %v", i, got[i].Weight[:4], want[i].Weight[:4])
		}
	}
	for bits, want := range map[string]float32{"\x00\x3c": 1, "\x00\xc1": -2.5, "\xff\x7b": 65504, "\x01\x00": 0x1p-24} {
		if got := decodeHalf([]byte(bits)); got != want {
			t.Errorf("the F16 %x is %v, want %v", bits, got, want)
		}
	}
}

func TestSoftmaxIsAsExactAsItsFloats(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		scores, spread, sum := make([]float32, 1+rng.IntN(200)), 40*rng.Float64()*rng.Float64(), 0.0
		for i := range scores {
			scores[i] = float32(spread * rng.Float64())
			sum += math.Exp(float64(scores[i]))
		}
		got := make([]float32, len(scores))
		if logSum := Softmax(got, scores); !near(2e-6)(logSum, float32(math.Log(sum))) {
			t.Fatalf("the log of the sum is %v, want %v", logSum, math.Log(sum))
		}
		for i, score := range scores {
			if want := math.Exp(float64(score)) / sum; math.Abs(float64(got[i])/want-1) > 1e-5 {
				t.Fatalf("the probability is %v, want %v", got[i], want)
			}
		}
	}
	got := make([]float32, 2)
	if logSum := Softmax(got, []float32{1, float32(math.NaN())}); !math.IsNaN(float64(logSum)) || !math.IsNaN(float64(got[0])) {
		t.Errorf("a NaN was hidden: %v and %v", got, logSum)
	}
}

func TestAddedAndCopiedRowsMixFreely(t *testing.T) {
	n, rng := fixture(), rand.New(rand.NewPCG(3, 3))
	plain, compressed, mixed := NewBatch(n.shape), NewBatch(n.shape), NewBatch(n.shape)
	for row := range 300 {
		inputs, features := AddRow(plain, []int32{3, 29, 0, 8}[:rng.IntN(5)])
		for _, floats := range [][]float32{inputs, features} {
			for i := range floats {
				floats[i] = []float32{0, 1, rng.Float32()}[rng.IntN(3)]
			}
		}
		compressed.CopyRow(plain, row)
		if row%7 == 0 {
			mixed.AddPacked([]*Batch{plain, compressed}[row%2].Pack(row))
			continue
		}
		if from := []*Batch{plain, compressed, nil}[rng.IntN(3)]; from != nil && row < 295 {
			mixed.CopyRow(from, row)
			continue
		}
		oldInputs, actions, oldFeatures := compressed.Row(row)
		inputs, features = AddRow(mixed, actions)
		copy(inputs, oldInputs)
		copy(features, oldFeatures)
	}
	wantScores, wantValues := NewEvaluator(n).Run(plain)
	if scores, values := NewEvaluator(n).Run(mixed); !slices.Equal(scores, wantScores) || !slices.Equal(values, wantValues) {
		t.Error("the rows changed on their way between batches")
	}
}

func TestPackedRowsOfEachFormatAreRead(t *testing.T) {
	const one, half = "\x00\x00\x80\x3f", "\x00\x00\x00\x3f"
	for _, packed := range []string{
		"\x01\x00\x00\x00\x07\x00\x00\x00" + "\x06" + one + half + "\x01" + one + "\x01" + half,
		"\x01\x00\x00\x80\x07\x00\x00\x00" + "\x02\x04\x00\x00" + half + one + half,
	} {
		b := NewBatch(Shape{Inputs: 9, Features: 1})
		b.AddPacked([]byte(packed))
		inputs, actions, features := b.Row(0)
		if !slices.Equal(inputs, []float32{0, 1, 0.5, 0, 0, 0, 0, 0, 1}) || !slices.Equal(actions, []int32{7}) || !slices.Equal(features, []float32{0.5}) {
			t.Errorf("%q is %v, %v and %v", packed, inputs, actions, features)
		}
	}
}

func TestExpAndLogAreAsExactAsTheirFloats(t *testing.T) {
	for x := float32(-79); x < 79; x += 0.37 {
		want := math.Exp(float64(x))
		if got := Exp(x); math.Abs(float64(got)/want-1) > 1e-5 || !near(1e-6)(Log(float32(want)), x) {
			t.Errorf("Exp(%v) is %v, want %v, whose Log is %v", x, got, want, Log(float32(want)))
		}
	}
}
