// Bot plays either game by its first legal action that is not a pass.
package main

import (
	"encoding/json"
	"fmt"
	"os"
)

func main() {
	var request struct{ Legal []string }
	for requests := json.NewDecoder(os.Stdin); requests.Decode(&request) == nil; {
		action := request.Legal[0]
		if action == "pass" { // it always comes first, and never alone
			action = request.Legal[1]
		}
		fmt.Println(action)
	}
}
