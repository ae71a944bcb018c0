package eval

import (
	"encoding/json"
	"fmt"
	"math"
)

// Interval is an estimate with its 95% confidence interval.
type Interval struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

func (i Interval) String() string { return fmt.Sprintf("%.3f [%.3f, %.3f]", i.Mean, i.Low, i.High) }

// Margin returns the distance from the mean to the further end.
func (i Interval) Margin() float64 { return max(i.Mean-i.Low, i.High-i.Mean) }

// MarshalJSON writes an upper end that nothing bounds as null.
func (i Interval) MarshalJSON() ([]byte, error) {
	if math.IsInf(i.High, 1) {
		return fmt.Appendf(nil, `{"mean":%v,"low":%v,"high":null}`, i.Mean, i.Low), nil
	}
	type plain Interval
	return json.Marshal(plain(i))
}
