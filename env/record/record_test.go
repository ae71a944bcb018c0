package record_test

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	_ "github.com/rlcard/rlcard/env/games"
	"github.com/rlcard/rlcard/env/record"
)

func sample(t testing.TB) string {
	data, err := os.ReadFile("testdata/format1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// referee returns every position of a file's games.
func referee(file io.Reader) (string, error) {
	var positions strings.Builder
	for line, err := range record.Read(file) {
		if err == nil {
			err = line.Replay(func(step record.Step) { fmt.Fprintln(&positions, step.Env) })
		}
		if err != nil {
			return "", err
		}
	}
	return positions.String(), nil
}

func TestFormat1OpensHoweverItWasSaved(t *testing.T) {
	clean := sample(t)
	want, err := referee(strings.NewReader(clean))
	if err != nil || want == "" {
		t.Fatal(err)
	}
	for name, file := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + strings.Replace(clean, "\n", "\n\ufeff", 1),
		"blank lines":     "\n \n" + strings.ReplaceAll(clean, "\n", "\n\t\n"),
		"no last newline": strings.TrimSpace(clean),
		"lower case":      strings.ToLower(clean),
		"through pandas":  regexp.MustCompile(`([:\[,]\d+)\b([,\]}])`).ReplaceAllString(strings.Replace(clean, "{", `{"races":null,`, 1), "$1.0$2"),
		"upper case":      strings.ToUpper(clean),
		"no extras":       strings.NewReplacer(`"legal"`, `"x"`, `"seed"`, `"y"`, `"agents"`, `"z"`).Replace(clean),
	} {
		if got, err := referee(strings.NewReader(file)); got != want {
			t.Errorf("%s: read differently: %v", name, err)
		}
		if got, err := referee(iotest.OneByteReader(strings.NewReader(file))); got != want {
			t.Errorf("%s: read differently, a byte at a time: %v", name, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(*record.Record){
		"move 2: player 1 is to move, not player 0": func(r *record.Record) { r.Moves[1].Player = 0 },
		"move 1: illegal action pass":               func(r *record.Record) { r.Moves[0].Action = "pass" },
		`move 1: "fold" is not an action`:           func(r *record.Record) { r.Moves[0].Action = "fold" },
		"move 1: the legal actions are":             func(r *record.Record) { r.Moves[0].Legal = []string{} },
		"the returns are":                           func(r *record.Record) { r.Returns[0] += 2e-4 },
		"ends after move 2":                         func(r *record.Record) { r.Moves = r.Moves[:2] },
		"already over":                              func(r *record.Record) { r.Moves = append(r.Moves, r.Moves[0]) },
		"deal 1 is missing, or is not the 8 cards":  func(r *record.Record) { r.Deals[0][0] = r.Deals[0][1] },
		"deal 2 is missing":                         func(r *record.Record) { r.Deals = r.Deals[:1] },
		"unused deals: 1, unused races: 0":          func(r *record.Record) { r.Deals = append(r.Deals, r.Deals[0]) },
		`deal 1: "1X" is not a card`:                func(r *record.Record) { r.Deals[0][0] = "1X" },
		`unknown game "bridge"`:                     func(r *record.Record) { r.Game = "bridge" },
		"line 1: the record has format 2":           func(r *record.Record) { r.Format = 2 },
	} {
		var file strings.Builder
		for line, err := range record.Read(strings.NewReader(sample(t))) {
			if err != nil {
				t.Fatal(err)
			}
			spoil(line.Record)
			_ = line.Write(&file)
			break
		}
		if _, err := referee(strings.NewReader(file.String())); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestOtherFilesAreRefused(t *testing.T) {
	for want, file := range map[string]io.Reader{
		"line 2: the record is cut off":          strings.NewReader("\n" + sample(t)[:100]),
		"corrupt: invalid character '}'":         strings.NewReader(`{"format":1,}`),
		"line 3: not a game record":              strings.NewReader("\r\n\r\r\n{}"),
		`needs a "format"`:                       strings.NewReader(`{"hello":1}`),
		`"moves" cannot hold a JSON strin`:       strings.NewReader(`{"format":1,"moves":"none"}`),
		`"game" cannot hold a JSON number`:       strings.NewReader(`{"format":1,"game":5}`),
		`move 1: it needs a "player"`:            strings.NewReader(strings.Replace(sample(t), `"player":0,`, "", 1)),
		`"returns" needs a number`:               strings.NewReader(`{"format":1,"game":"ladder","returns":[null,0]}`),
		`"player" cannot hold a JSON number 0.5`: strings.NewReader(strings.Replace(sample(t), `"player":0,`, `"player":0.5,`, 1)),
		"in UTF-8":                               strings.NewReader("\xff\xfe{\x00"),
		"must be one JSON object":                endless{},
	} {
		if _, err := referee(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Searching the line afresh after each read would take hours.
func TestALongLineIsReadInLinearTime(t *testing.T) {
	long := strings.Replace(sample(t), "{", `{"note":"`+strings.Repeat("x", 4<<20)+`",`, 1)
	if _, err := referee(iotest.OneByteReader(strings.NewReader(long))); err != nil {
		t.Fatal(err)
	}
}

func FuzzReplay(f *testing.F) {
	for line := range strings.Lines(sample(f)) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, file string) {
		if _, err := referee(strings.NewReader(file)); err != nil && len(err.Error()) > 4096+len(file) {
			t.Errorf("an error of %d bytes", len(err.Error()))
		}
	})
}
