//go:build wasip1

// Command wasm is the WebAssembly module of the JavaScript package in js/. "make js" builds it.
package main

import (
	"errors"
	"unsafe"

	"github.com/rlcard/rlcard/cmd/wasm/internal/bridge"
)

// open selects some of the host's bytes by name, and returns their size, or -1 if the host has failed.
//
//go:wasmimport host open
func open(name string) int32

// read copies the bytes that open selected.
//
//go:wasmimport host read
func read(dst unsafe.Pointer)

//go:wasmimport host reply
func reply(json string)

var session = bridge.New(func(name string) ([]byte, error) {
	size := open(name)
	if size < 0 {
		return nil, errors.New("the host has no " + name)
	}
	data := make([]byte, size)
	read(unsafe.Pointer(unsafe.SliceData(data)))
	return data, nil
})

//go:wasmexport call
func call() { reply(string(session.Call())) }

func main() {}
