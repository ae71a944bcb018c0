//go:build !nomodels

package pretrained

import "embed"

//go:embed files
var files embed.FS
