package export

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"time"
)

// npz is NumPy's archive of arrays.
type npz struct{ *zip.Writer }

func newNPZ(w io.Writer) npz {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	return npz{archive}
}

// add writes an array, whose items fill supplies in row-major order.
func (z npz) add(name, dtype string, shape []int, fill func(io.Writer) error) error {
	fixed := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC) // so that the same games give the same file
	entry, err := z.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Deflate, Modified: fixed})
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(entry, 1<<16)
	_, _ = w.Write(npyHeader(dtype, shape)) // Flush reports a failure
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}

// addText writes an array of no dimensions that holds a string.
func (z npz) addText(name, text string) error {
	runes := []rune(text)
	return z.add(name, fmt.Sprint("<U", len(runes)), nil, func(w io.Writer) error {
		return binary.Write(w, binary.LittleEndian, runes)
	})
}

func npyHeader(dtype string, shape []int) []byte {
	const magic, alignment = "\x93NUMPY\x01\x00", 64
	var sizes strings.Builder
	for _, n := range shape {
		fmt.Fprint(&sizes, n, ",")
	}
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s)}", dtype, sizes.String())
	text += strings.Repeat(" ", -(len(magic)+2+len(text)+1)&(alignment-1)) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(text))), text...)
}
