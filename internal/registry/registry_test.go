package registry

import (
	"slices"
	"testing"
)

func TestPartsAreFoundInAnyLetterCase(t *testing.T) {
	r := Registry[int]{Kind: "game"}
	r.Add("ruler", 1)
	r.Add("Kuhn", 2)
	if part, err := r.Lookup(" kUHN "); part != 2 || err != nil || !slices.Equal(r.Parts(), []int{1, 2}) {
		t.Errorf("got %d, %v", part, err)
	}
	if _, err := r.Lookup("whist"); err == nil || err.Error() != `unknown game "whist": the games are ruler, Kuhn` {
		t.Errorf("got %v", err)
	}
}

func TestANameThatIsTakenOrCannotBeTypedPanics(t *testing.T) {
	r := Registry[int]{Kind: "game"}
	r.Add("ruler", 1)
	for _, name := range []string{"RULER", "", "a:b", "a,b"} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%q was registered", name)
				}
			}()
			r.Add(name, 2)
		}()
	}
}
