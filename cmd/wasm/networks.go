//go:build wasip1 && networks

package main

import _ "github.com/rlcard/rlcard/models" // the networks other than mlp, which need Gorgonia and treble the size
