package engine

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// memory is a file of arrays that both processes map. The client removes it once it
// has, so that nothing is left however the two end.
type memory struct {
	Path   string  `json:"path"`
	Arrays []array `json:"arrays"`

	size int
	file *os.File // stays open: on Windows, unmapping needs it
	data mmap.MMap
}

// array is the place of one array, which is in row-major order and the machine's byte order.
type array struct {
	Name   string `json:"name"`
	Type   string `json:"dtype"`
	Shape  []int  `json:"shape"`
	Offset int    `json:"offset"`

	bind func(data []byte)
}

// declare adds an array, and has create point dst at it.
func declare[T bool | int64 | float32](m *memory, dst *[]T, name string, shape ...int) {
	const cacheLine = 64
	var item T
	length := 1
	for _, n := range shape {
		length *= n
	}
	m.Arrays = append(m.Arrays, array{name, fmt.Sprintf("%T", item), shape, m.size, func(data []byte) {
		*dst = unsafe.Slice((*T)(unsafe.Pointer(&data[0])), length)
	}})
	m.size += (length*int(unsafe.Sizeof(item))/cacheLine + 1) * cacheLine
}

// create makes the declared arrays, full of zeros. It prefers Linux's folder in
// memory, which a container may keep small.
func (m *memory) create() (err error) {
	for _, dir := range []string{"/dev/shm", os.TempDir()} {
		if err = m.createIn(dir); err == nil {
			for _, a := range m.Arrays {
				a.bind(m.data[a.Offset:])
			}
			return nil
		}
	}
	return fmt.Errorf("no room for %d MB of shared arrays: %w", m.size>>20+1, err)
}

func (m *memory) createIn(dir string) error {
	// On Windows, only a file that is opened through a Root may be marked for deletion while it is open.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	name := "rlcard-engine-" + rand.Text()
	if m.file, err = root.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		return err
	}
	m.Path = filepath.Join(dir, name)
	// Written out, since a full disk under a sparse file would be a crash and not an error.
	zeros := make([]byte, min(m.size, 1<<20))
	for left := m.size; left > 0 && err == nil; left -= len(zeros) {
		_, err = m.file.Write(zeros[:min(left, len(zeros))])
	}
	if err == nil {
		m.data, err = mmap.Map(m.file, mmap.RDWR, 0)
	}
	if err != nil {
		m.release()
	}
	return err
}

func (m *memory) release() {
	if m.data != nil {
		_ = m.data.Unmap()
	}
	_ = m.file.Close()
	_ = os.Remove(m.Path) // the client has usually done so
}
