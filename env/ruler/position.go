package ruler

// Points returns what a finishing place scores, counting from 0 for the Ruler.
func (v *View) Points(place int) float64 {
	_, points := v.game.title(place)
	return points
}
