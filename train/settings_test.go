package train

import (
	"reflect"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/algo/ppo"
)

func init() {
	algo.Register("undescribed", func(arguments string, settings algo.Settings) (algo.Algorithm, error) {
		learner, err := ppo.New(arguments, settings)
		return struct{ algo.Algorithm }{learner}, err
	})
}

// given returns the settings of some words such as "steps=1M".
func given(t *testing.T, words string) *Settings {
	t.Helper()
	s := NewSettings(Defaults())
	for word := range strings.FieldsSeq(words) {
		key, text, _ := strings.Cut(word, "=")
		if err := s.Set(key, text); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func TestEverySettingCanBeGiven(t *testing.T) {
	for _, field := range fields.Of(new(Config)) {
		if SettingKinds()[field.Name] == "" && !strings.Contains("format options seed workers", field.Name) {
			t.Errorf("%s cannot", field.Name)
		}
	}
}

func TestDefaultsFollowTheOtherSettingsUnlessGiven(t *testing.T) {
	stored := Defaults()
	stored.FinalEntropy = 0.03
	fresh, err := given(t, "init=pretrained entropy=0.05 rounds=100 time=1s").Config(env.Table{})
	if err != nil || fresh.LearningRate != 5e-4 || fresh.Entropy != 0.05 || fresh.EvalGames != 300 || fresh.Steps != 0 {
		t.Errorf("got %+v, %v", fresh, err)
	}
	for words, from := range map[string]float64{"reward=match": 0.67, "reward=match init=pretrained": 0} {
		if c, err := given(t, words).Config(env.Table{}); err != nil || c.RoundGamma != 1 || c.RewardFrom != from {
			t.Errorf("with %s, got %+v, %v", words, c, err)
		}
	}
	like, err := given(t, "init=pretrained").From(stored)
	if err != nil || like.LearningRate != 5e-4 || like.FinalEntropy != 0.03 {
		t.Errorf("got %+v, %v", like, err)
	}
}

func TestAJobOfFormat1KeepsItsDefaults(t *testing.T) {
	c, err := parseConfig([]byte(`{"format": 1}`))
	if err != nil || c.Steps != 12_000_000 || c.Minibatch != 2048 || !reflect.DeepEqual(c.Hidden, []int{96, 96}) {
		t.Fatalf("got %+v, %v", c, err)
	}
	if again := Defaults().AsBegun(c); !reflect.DeepEqual(again, c) {
		t.Errorf("started again, it has %+v", again)
	}
	for mix, want := range map[string]int{"": 1, "3,4": 2} {
		c.Mix = mix
		if tasks, err := c.tasks(); err != nil || tasks[0].encoder.Encoding().Version != want {
			t.Errorf("with the mix %q, it lacks encoding %d: %v", mix, want, err)
		}
	}
}

func TestOnlyALearnerThatSaysWhatItReadsIsToldOfIdleSettings(t *testing.T) {
	for learner, want := range map[string]int{"ppo": 1, "dmc": 1, "dqn": 2, "undescribed": 0} {
		s := given(t, "epochs=2 clip=0.1 explore=0.1 algo="+learner)
		if c, err := s.Config(env.Table{}); err != nil || len(s.Idle(c)) != want {
			t.Errorf("%s: %q, %v", learner, s.Idle(c), err)
		}
	}
}
