package words

import "testing"

func TestAmount(t *testing.T) {
	for x, want := range map[float64]string{0: "0", 999: "999", 999_700: "1M", 12_345_678: "12.3M", -1500: "-1.5k"} {
		if got := Amount(x); got != want {
			t.Errorf("%v is %q, want %q", x, got, want)
		}
	}
}
