package sweep

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
)

func mustParse(t *testing.T, text string) *Plan {
	t.Helper()
	plan, err := Parse([]byte(text), Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func names(plan *Plan) (all []string) {
	for _, c := range plan.Candidates {
		all = append(all, c.Name)
	}
	return all
}

const simple = "game = \"ruler\"\nsteps = \"300k\"\nseeds = [1, 2]\n[grid]\nhidden = [\"64,64\", \"128,128\"]\n"

func TestAGridHasATrialForEachSeed(t *testing.T) {
	plan := mustParse(t, simple)
	var got []string
	for trial := range plan.Trials() {
		c := plan.config(trial)
		got = append(got, fmt.Sprint(c.Hidden, c.Seed, c.Steps, c.Workers))
	}
	if want := []string{"[64 64] 1 300000 1", "[64 64] 2 300000 1", "[128 128] 1 300000 1", "[128 128] 2 300000 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAListCrossesTheGridAndReplacesFixedSettings(t *testing.T) {
	plan := mustParse(t, "epochs = 3\n[grid]\nplayers = [3, 5, 3]\n[[list]]\n[[list]]\nepochs = 2\nclip = 0.5\n")
	if want := []string{"players=3", "players=5", "epochs=2 clip=0.5 players=3", "epochs=2 clip=0.5 players=5"}; !slices.Equal(names(plan), want) {
		t.Fatalf("got %q", names(plan))
	}
	if first, last := plan.Candidates[0].Config, plan.Candidates[3].Config; first.Epochs != 3 || last.Epochs != 2 || last.Options.Int("players") != 5 {
		t.Errorf("got %+v and %+v", first, last)
	}
	if got := plan.groups(); !reflect.DeepEqual(got, [][]int{{0, 2}, {1, 3}}) {
		t.Errorf("the tables group as %v", got)
	}
}

func TestListsOfNames(t *testing.T) {
	c := mustParse(t, `game = "ladder"
variants = ["speed", "multi"]
opponents = ["past", "heuristic:shed=1,free=2"]`).Candidates[0].Config
	if len(c.Options.List("variants")) != 2 || !slices.Equal(c.Opponents, []string{"past", "heuristic:shed=1,free=2"}) {
		t.Errorf("got %v and %q", c.Table, c.Opponents)
	}
}

func TestFlagsReplaceTheFilesTable(t *testing.T) {
	flags := Options{Table: env.Table{Game: "ladder", Options: env.Options{"players": 3, "variants": []string{"speed", "multi"}}}}
	plan, err := Parse([]byte("game = 'ruler'\nplayers = 5\nhand = 4\nvariant = 'crazy'"), flags)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := plan.config(0).Table, mustParse(t, "game = 'ladder'\nplayers = 3\nhand = 4\nvariants = 'speed,multi'").config(0).Table; got.String() != want.String() {
		t.Errorf("got %v, want %v", got, want)
	}
	for text, want := range map[string]string{
		"[grid]\nplayers = [2, 3]":    "line 2: players is varied here, and fixed on the command line",
		"[[list]]\nvariant = 'crazy'": "line 2: variant is varied here",
		"steps = 1\nranks = 5":        "ranks is an option of ruler",
	} {
		if _, err := Parse([]byte(text), flags); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAPluralKeyReplacesItsSingular(t *testing.T) {
	c := mustParse(t, "game = 'ladder'\nvariant = 'crazy'\n[grid]\nvariants = ['speed']").config(0)
	if got := c.Options.List("variants"); !slices.Equal(got, []string{"speed"}) {
		t.Errorf("got %q", got)
	}
}

func TestTheSeedIsTheFirstOfThreeUnlessTheFileListsThem(t *testing.T) {
	for text, want := range map[string][]uint64{"steps = 1": {7, 8, 9}, "seeds = [1, 2]": {1, 2}} {
		if plan, err := Parse([]byte(text), Options{Seed: 7}); err != nil || !slices.Equal(plan.Seeds, want) {
			t.Errorf("%s: got %+v, %v", text, plan, err)
		}
	}
}

func TestANamedModelSuppliesTheTable(t *testing.T) {
	game, err := env.Make("ruler", env.Options{"players": 3})
	if err != nil {
		t.Fatal(err)
	}
	network, err := agents.Model("pretrained:v2", game)
	if err != nil {
		t.Fatal(err)
	}
	data, err := network.Marshal()
	path := filepath.Join(t.TempDir(), "three.safetensors")
	if err := cmp.Or(err, os.WriteFile(path, data, 0o644)); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"init", "opponents", "against"} {
		if table := mustParse(t, fmt.Sprintf("%s = %q", key, path)).config(0).Table; table.Options.Int("players") != 3 {
			t.Errorf("%s: got %v", key, table)
		}
	}
}

func TestTrialsCanStartFromTheBuiltInModels(t *testing.T) {
	if plan := mustParse(t, "init = 'pretrained'\n[grid]\nplayers = [3, 4]"); plan.Trials() != 6 || plan.config(5).Init != "pretrained" {
		t.Errorf("got %+v", plan)
	}
}

func TestNoFlagOfTrainIsHiddenByAKeyOfTheSweep(t *testing.T) {
	for key := range train.SettingKinds() {
		if f := new(file); f.take(&entry{key: key}) != nil || len(f.fixed) != 1 {
			t.Errorf("a file cannot set --%s", key)
		}
	}
}

func TestRandomSearch(t *testing.T) {
	const space = "\n[random]\nlearning-rate = {min = 1e-5, max = 1e-1, log = true}\nepochs = {min = 1, max = 3}\nclip = {min = 0.001, max = 1}\nhidden = [8, [8, 8]]\n"
	plan := mustParse(t, "samples = 600"+space)
	var exponent, clip, epochs, layers float64
	for _, c := range plan.Candidates {
		if rate := c.Config.LearningRate; rate < 1e-5 || rate > 1e-1 || c.Config.Epochs > 3 {
			t.Fatalf("%s is out of range", c.Name)
		}
		exponent, clip = exponent+math.Log10(c.Config.LearningRate)/600, clip+c.Config.Clip/600
		epochs, layers = epochs+float64(c.Config.Epochs)/600, layers+float64(len(c.Config.Hidden))/600
	}
	if math.Abs(exponent+3) > 0.2 || math.Abs(clip-0.5) > 0.05 || math.Abs(epochs-2) > 0.15 || math.Abs(layers-1.5) > 0.08 {
		t.Errorf("the means are %v, %v, %v and %v", exponent, clip, epochs, layers)
	}
	fewer := mustParse(t, "samples = 5"+space)
	if !slices.Equal(names(fewer), names(plan)[:5]) {
		t.Error("more samples changed the first draws")
	}
	if other, err := Parse([]byte("samples = 5"+space), Options{Seed: 2}); err != nil || slices.Equal(names(other), names(fewer)) {
		t.Errorf("another seed gave the same draws, or %v", err)
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := mustParse(t, simple).Digest()
	for _, text := range []string{
		"\xff\xfe" + strings.Join(strings.Split(simple, ""), "\x00") + "\x00",
		"\ufeff" + simple, strings.ReplaceAll(simple, "\n", "\r\n"), strings.ReplaceAll(simple, "\n", "\r"),
		strings.ReplaceAll(simple, "\n", " \t\n\n"), strings.TrimSpace(simple), "format = 1 # a comment\n" + simple,
		strings.NewReplacer("steps", "Steps", "[grid]", "[GRID]").Replace(simple),
		strings.NewReplacer("ruler", "Ruler", `"300k"`, "300_000", `"64,64"`, "[64, 64]", "128,128", "128, 128").Replace(simple),
		"algo = 'PPO'\nagainst = 'Greedy'\n" + strings.Replace(simple, "game = \"ruler\"\n", "", 1),
		strings.Replace(simple, "[grid]\n", "grid.", 1),
	} {
		if mustParse(t, text).Digest() != want {
			t.Errorf("%q reads differently", text)
		}
	}
}

// A stored sweep resumes only if its file still has the digest that the first release gave it.
func TestReleasedFilesKeepTheirDigests(t *testing.T) {
	for text, want := range map[string]string{
		string(read(t, "testdata/format1.toml")): "07c108a8",
		"init = 'pretrained'\nopponents = ['past', 'Heuristic']\nagainst = 'pretrained?sample'\ntime = '1m'\n[grid]\nplayers = [4, 3]\nclip = [0.1, 0.3]": "3a51f823",
		"game = 'ladder'\nvariant = ['speed', 'multi']\nlist = [{epochs = 2, clip = 0.1}, {clip = 0.3, epochs = 3}]":                                      "3176059d",
	} {
		if got := mustParse(t, text).Digest(); !strings.HasPrefix(got, want) {
			t.Errorf("%q has the digest %s, want %s", text, got, want)
		}
	}
}

func TestNamesFollowTheFilesOrder(t *testing.T) {
	for _, text := range []string{"list = [{epochs = 2, clip = 1}, {clip = 2, epochs = 3}]", "[[list]]\nepochs = 2\nclip = 1\n[[list]]\nclip = 2\nepochs = 3"} {
		if got := names(mustParse(t, text)); !slices.Equal(got, []string{"epochs=2 clip=1", "clip=2 epochs=3"}) {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

var badFiles = map[string]string{
	"steps = 1\nlearnig_rate = 1":                     "line 2: learnig-rate is no setting",
	"\n[gird]\nhidden = [8]":                          "line 2: gird is no setting",
	"[grid]\nhiden = [8]":                             "line 2: hiden is no setting",
	"[grid]\nclip = [1]\nseeds = [1]":                 "own keys go above every [table]",
	"[[list]]\nclip = 1\n[[list]]\n\nclip = 'x'":      `line 5: clip cannot be "x": want a number`,
	"list = [\n{clip = 1},\n{clip = 11}]":             "with clip=11: clip must be from 0 to 10",
	"list = [1]":                                      "line 1: list must be a table",
	"game = 'ruler'\nhand = 5":                        "hand is an option of ladder",
	"\ngame = 'chess'\nsteps = 1":                     "unknown game",
	"\nsteps = 300k":                                  "line 2: toml:",
	"steps =\u00a01":                                  "line 1: toml:",
	"seeds = [1,\n":                                   "toml:",
	"steps = 1\nsteps = 2":                            "line 2: steps is set twice",
	"steps = 1\nSteps = 2":                            "line 2: steps is set twice",
	"\nclip = [0.1, 0.2]":                             "line 2: clip takes one value here",
	"[grid]\nclip = 0.1":                              "line 2: clip must be a list",
	"[grid]\nclip = []":                               "line 2: clip must be a list",
	"seeds = [1, 1]":                                  "line 1: seeds must be whole numbers, each listed once",
	"steps = 1\nsteps.x = 2":                          "steps is set twice",
	"list = []\n[list]":                               "line 2: list is set twice",
	"steps = 99999999999999999999":                    "line 1: steps cannot be",
	"seeds = 3":                                       "line 1: seeds must be a list",
	"\nagainst = 'gredy'":                             `cannot be scored against "gredy": unknown agent`,
	"[grid]\nopponents = ['past',\n'nobody']":         "with opponents=nobody: opponents: unknown agent",
	"\ninit = 'greedy'":                               "init: there is no model",
	"init = 'pretrained'\nhidden = 3":                 "drop hidden",
	"[halving]\nfactor = 1":                           "factor must be from 2 to 10",
	"[random]\nclip = [1]":                            "[random] and samples go together",
	"samples = 2":                                     "[random] and samples go together",
	"samples = 1\n[random]\nclip = {min=1, max=10.1}": "with clip=10.1: clip must be from 0 to 10",
	"[random]\nclip = {min=0, max=1, log=true}":       "line 2: clip needs a range",
	"[random]\nhidden = {min=1, max=9}":               "line 2: hidden must be a list",
	"[grid]\nclip = [1]\n[[list]]\nclip = 2":          "line 2: clip is varied in two ways",
	"samples = 50000\n[random]\nclip = [1]":           "at most 100000 trials",
	"novelty = 1\nformat = 2":                         "the file has format 2",
	"# nothing":                                       "it is empty",
}

func TestAFaultIsRefusedAndNamed(t *testing.T) {
	for text, want := range badFiles {
		if _, err := Parse([]byte(text), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAFilePastALimitIsRefused(t *testing.T) {
	numbered := func(form string) (text string) {
		for i := range maxKeys + 1 {
			text += fmt.Sprintf(form, i)
		}
		return text
	}
	for text, want := range map[string]string{
		strings.Repeat(" ", maxFileBytes+1):                              "over 1 MiB",
		numbered("k%d = 1\n"):                                            "over 200 different keys",
		numbered("[k%d]\n"):                                              "over 200 different keys",
		"list = [{" + numbered("k%d = 1,") + "z = 1}]":                   "over 200 different keys",
		"variants = [" + strings.Repeat("'re-enter',", maxItems+1) + "]": "at most 1000 items",
	} {
		if _, err := Parse([]byte(text), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
	if plan := mustParse(t, numbered("[[list]]\nsteps = 1%d\n")); len(plan.Candidates) != maxKeys+1 {
		t.Errorf("a key that is used often: got %d candidates", len(plan.Candidates))
	}
}

func FuzzParse(f *testing.F) {
	f.Add(simple)
	for text := range badFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		options := Options{}
		options.Catalog.Permit = agents.NoExec
		if plan, err := Parse([]byte(text), options); err == nil && (plan.Trials() < 1 || plan.Trials() > maxTrials) {
			t.Errorf("a plan of %d trials", plan.Trials())
		}
	})
}
