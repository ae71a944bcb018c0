package models

// differences makes the observation sparser, and leaves the output of the layer that reads it as it was.
//
// A count is often written as a run of ones, such as 1 1 1 0. Taking from each input the one after
// it leaves 0 0 1 0, and the layer gives the same if its weights are replaced by their running sums.
type differences struct {
	links          []float32 // 1 for each input from which the next is taken, and 0 for the others
	gains          []int32
	sums, gradient []float32 // each has the bias as its last row
	width          int       // of the layer's output
}

// start turns the differences on, for the layer whose gradient that is.
func (d *differences) start(gradient []float32, width int) {
	links := len(gradient)/width - 2
	*d = differences{make([]float32, links), make([]int32, links), make([]float32, len(gradient)), gradient, width}
}

// apply replaces rows of inputs with their differences, and returns the weights to match. Unless they are on, it changes nothing.
func (d *differences) apply(p *program, rows, weights []float32) []float32 {
	if d == nil || d.sums == nil {
		return weights
	}
	if p.stale {
		d.fit(rows, weights)
	}
	for ; len(rows) > 0; rows = rows[len(d.links)+1:] {
		p.kernel.SubtractNext(rows, d.links)
	}
	return d.sums
}

// fit links each input to the next if that leaves more zeros in a sample of the rows, and sums the weights to match.
func (d *differences) fit(rows, weights []float32) {
	const sample = 40
	inputs := len(d.links) + 1
	clear(d.gains)
	for at := 0; at < len(rows); at += max(len(rows)/inputs/sample, 1) * inputs {
		row := rows[at:][:len(d.gains)+1]
		for i := range d.gains {
			d.gains[i] += count(row[i] == row[i+1]) - count(row[i] == 0)
		}
	}
	copy(d.sums, weights)
	for i, gain := range d.gains {
		if d.links[i] = float32(count(gain > 0)); gain > 0 {
			d.addRow(d.sums, i+1, i)
		}
	}
}

// backward turns the gradient of the sums into that of the weights.
func (d *differences) backward() {
	for i := len(d.links) - 1; i >= 0; i-- {
		if d.links[i] != 0 {
			d.addRow(d.gradient, i, i+1)
		}
	}
}

func (d *differences) addRow(matrix []float32, to, from int) {
	add(matrix[to*d.width:][:d.width], matrix[from*d.width:])
}

func count(yes bool) int32 {
	if yes {
		return 1
	}
	return 0
}
