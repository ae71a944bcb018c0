//go:build nomodels

package pretrained

import "embed"

//go:embed files/index.json
var files embed.FS
