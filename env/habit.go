package env

// Habit is something that a player may do or not, given the chance. A report shows how often an agent does it.
type Habit struct {
	Name string
	// Columns, and with them Rows, split the chances into cases, for a picture. Without them, the habit is one figure.
	Rows, Columns []string
	Across        string // what the columns measure; empty if they are in no order
	Caption       string // explains the picture
	// Count is shown each decision, and calls chance for every chance that the player had in it.
	// The last row and column also take all that lies beyond them.
	Count func(view View, chosen Action, chance func(row, column int, taken bool))
}

// Habitual is a [Game] that knows which habits of its players are worth showing.
// For any other, a report shows how often each action is taken.
type Habitual interface {
	Habits() []Habit
}
