package fields

import (
	"slices"
	"strings"
	"testing"
)

type limits struct {
	Playouts int `min:"32" max:"10000"`
}

type parameters struct {
	Model        string
	LearningRate float64 `json:"learning_rate,omitempty" min:"0" max:"1"`
	limits
}

func TestArgumentsAreLaidOverTheDefaults(t *testing.T) {
	p := parameters{"pretrained", 0.5, limits{200}}
	if err := Parse(" PLAYOUTS = 2k, learning_rate=1e-3,", &p); err != nil {
		t.Fatal(err)
	}
	if got := Format(&p); got != "model=pretrained,learning-rate=0.001,playouts=2000" {
		t.Errorf("got %s", got)
	}
}

func TestBadArgumentsNameTheirFault(t *testing.T) {
	for arguments, want := range map[string]string{
		"playouts=40,Playouts=50": "playouts is set twice",
		"playouts=1":              "playouts must be from 32 to 10000, not 1",
		"playouts=40.5":           "want a whole number",
		"learning-rate=NaN":       "must be from 0 to 1",
		"model":                   "model needs a value, as in model=pretrained",
		"playouts=40,depth=3":     `no parameter "depth": the defaults are model=pretrained,learning-rate=0,playouts=200`,
	} {
		if err := Parse(arguments, &parameters{"pretrained", 0, limits{200}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", arguments, err, want)
		}
	}
	if err := Parse("a=1", &struct{}{}); err == nil || !strings.Contains(err.Error(), "no parameters") {
		t.Errorf("got %v", err)
	}
}

func TestWidthsReadHoweverTheyAreTyped(t *testing.T) {
	for _, text := range []string{"64,32", "64 32", "[64, 32]"} {
		var got []int
		if err := (Value{&got}).Set(text); err != nil || !slices.Equal(got, []int{64, 32}) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestCounts(t *testing.T) {
	for _, text := range []string{"2000000", "2e6", "2M", "2m", "2000k", "2_000_000", "0.2e7", " 0.002G "} {
		if n, err := ParseCount(text); n != 2_000_000 || err != nil {
			t.Errorf("%q gave %d, %v", text, n, err)
		}
	}
	for _, text := range []string{"", "-1", "1.5", "1e99", "2,000", "M", "0x10", "nan"} {
		if n, err := ParseCount(text); err == nil {
			t.Errorf("%q gave %d", text, n)
		}
	}
}

func FuzzCount(f *testing.F) {
	f.Add("1.5M")
	f.Fuzz(func(t *testing.T, text string) {
		if n, err := ParseCount(text); err == nil {
			if again, err := ParseCount(FormatCount(n)); again != n || err != nil {
				t.Errorf("%d came back as %d, %v", n, again, err)
			}
		}
	})
}
