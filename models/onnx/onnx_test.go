package onnx_test

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"gorgonia.org/gorgonia"

	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/models/onnx"
)

// The Python tests check what the graph means, with ONNX Runtime.

func TestTheGraphKeepsItsFormat(t *testing.T) {
	t.Parallel()
	network, err := nn.Load("../nn/testdata/format1.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	if want, err := os.ReadFile("testdata/format1.onnx"); err != nil || !bytes.Equal(onnx.Marshal(network), want) {
		t.Errorf("the graph differs from testdata/format1.onnx (%v)", err)
	}
}

func TestAnOperationWithNoONNXFormIsNamed(t *testing.T) {
	t.Parallel()
	models.Register("cubic", func(b *models.Builder, x *gorgonia.Node) *gorgonia.Node {
		return gorgonia.Must(gorgonia.Cube(b.Linear("in", x, 4)))
	})
	for net, want := range map[string]string{"residual": "<nil>", "history": "<nil>", "cubic": `the operation "cube"`} {
		network, err := nn.New(nn.Shape{Net: net, Inputs: 10, Hidden: []int{8}, Actions: 3, Moves: 2, MoveSize: 3}, 1)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(onnx.Check(network)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", net, got, want)
		}
	}
}

func ExampleMarshal() {
	network, err := nn.New(nn.Shape{Inputs: 10, Hidden: []int{8}, Actions: 3}, 1)
	if err != nil {
		log.Fatal(err)
	}
	model := onnx.Marshal(network) // the contents of a .onnx file
	fmt.Println(bytes.Contains(model, []byte("probabilities")))
	// Output: true
}
