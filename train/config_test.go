package train

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

const someConfig = "{\n \"game\": \"ruler\",\n \"options\": {\"players\": 3},\n \"time\": \"90s\",\n \"hidden\": [8]\n}\n"

func TestAConfigReadsHoweverItWasSaved(t *testing.T) {
	want, err := parseConfig([]byte(someConfig))
	if err != nil || want.Time.seconds() != 90 || want.Options.Int("players") != 3 || want.Clip != Defaults().Clip {
		t.Fatalf("got %+v, %v", want, err)
	}
	utf16 := "\xff\xfe" + strings.Join(strings.Split(someConfig, ""), "\x00") + "\x00"
	for _, text := range []string{utf16, "\ufeff" + someConfig, strings.ReplaceAll(someConfig, "\n", "\r\n\r\n")} {
		if got, err := parseConfig([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestAConfigTakesWholeNumbersInAnyForm(t *testing.T) {
	c, err := parseConfig([]byte(`{"steps": 2e6, "hidden": [64.0], "epsilon": "1e-07", "init": "a\"1e3", "seed": 18446744073709551615}`))
	if err != nil || c.Steps != 2_000_000 || c.Hidden[0] != 64 || c.Epsilon != 1e-7 || c.Init != `a"1e3` || c.Seed != 1<<64-1 {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestAConfigThatStartsFromAModelTakesTheDefaultsForThat(t *testing.T) {
	c, err := parseConfig([]byte(`{"init": "pretrained", "entropy": 0.02, "stop_at": 0}`))
	if err != nil || c.LearningRate != FineTuning("pretrained").LearningRate || c.Entropy != 0.02 || c.StopAt == nil {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestBadConfigsNameTheirFault(t *testing.T) {
	for text, want := range map[string]string{
		"":                                             "empty or cut off",
		someConfig[:30]:                                "empty or cut off",
		someConfig + "{}":                              "line 7 is not JSON",
		"{\n\"steps\": 1,,}":                           "line 2 is not JSON",
		"{\n\n\"steps\": \"many\"}":                    `line 3: "steps" cannot hold`,
		`{"stepz": 1}`:                                 `unknown field "stepz"`,
		`{"new": 1, "format": 99}`:                     "upgrade rlcard",
		`{"time": "soon"}`:                             "not a length of time",
		`{"hidden": [4096, 4096, 9]}`:                  "the limit is",
		`{"learning_rat": 1}`:                          `did you mean "learning_rate"?`,
		`{"variant": []}`:                              `inside "options", as "variants"`,
		`{"steps": 1.5}`:                               `"steps" cannot hold`,
		`{"hidden": [4096, 8, 4096]}`:                  "checkpoint of over 1024 MiB",
		`{"rollout": 1e9}`:                             "rollout must be from 1 to",
		`{"lambda": 2}`:                                "lambda must be from 0 to 1",
		`{"algo": "sac"}`:                              "the learners are ppo, dmc",
		`{"algo": "ppo:clip=1"}`:                       "takes no parameters",
		`{"encoder": "none"}`:                          "unknown encoder",
		`{"reward": "none"}`:                           "unknown reward",
		`{"algo": "dqn:replay=0"}`:                     "replay must be from 1",
		`{"algo": "nfsp:eta=0"}`:                       "nothing to average",
		`{"algo": "nfsp", "explore": 1}`:               "nothing to average",
		`{"algo": "nfsp:reservoir=9"}`:                 "cannot fill a minibatch",
		`{"algo": "dqn:replay=9"}`:                     "cannot fill a minibatch",
		`{"opponents": ["past"], "opponent_share": 0}`: "would never play",
		`{"algo": "bc"}`:                               "either --teacher or --records",
		`{"records": "games.jsonl"}`:                   "use --algo bc",
		`{"algo": "dqn", "teacher": "greedy"}`:         "use --algo ppo or bc",
		`{"stop_at": 2}`:                               "stop-at must be from -1 to 1",
		`{"patience": 2, "eval_games": 0}`:             "need eval-games",
		`{"steps": 0}`:                                 "steps or time",
		strings.Repeat(" ", 1<<20+1):                   "at most 1 MiB",
	} {
		config, err := parseConfig([]byte(text))
		if err == nil {
			err = cmp.Or(config.Check(), config.CheckSense())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add([]byte(someConfig))
	f.Fuzz(func(t *testing.T, data []byte) {
		config, err := parseConfig(data)
		if err != nil || config.Check() != nil {
			return
		}
		written, _ := json.Marshal(config)
		if again, err := parseConfig(written); err != nil || !reflect.DeepEqual(again.fixed(), config.fixed()) {
			t.Errorf("%s read back as %+v, %v", written, again, err)
		}
	})
}
