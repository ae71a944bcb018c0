package store

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestANewFileHonoursTheUmaskAndAnOldOneKeepsItsMode(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o007))
	path := filepath.Join(t.TempDir(), "file")
	for _, want := range []os.FileMode{0o660, 0o604} {
		must(t, WriteFile(path, nil))
		if info, _ := os.Stat(path); info.Mode() != want {
			t.Errorf("the mode is %v, want %v", info.Mode(), want)
		}
		must(t, os.Chmod(path, 0o604))
	}
}

func TestALinkIsFollowed(t *testing.T) {
	link, target := filepath.Join(t.TempDir(), "link"), filepath.Join(t.TempDir(), "target")
	must(t, os.Symlink(target, link))
	for _, text := range []string{"made", "replaced"} {
		must(t, WriteFile(link, []byte(text)))
		wantContent(t, target, text)
	}
}

func TestAPipeIsWrittenStraightTo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	pipe, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	must(t, WriteFile(path, []byte("through")))
	if got, err := io.ReadAll(pipe); string(got) != "through" {
		t.Errorf("the pipe gave %q, %v", got, err)
	}
	must(t, pipe.Close())
}

func TestALockIsOpenForWritingAsNFSRequires(t *testing.T) {
	dir := t.TempDir()
	unlock, err := Lock(dir)
	must(t, err)
	defer unlock()
	for fd := range 100 {
		if path, _ := os.Readlink("/proc/self/fd/" + strconv.Itoa(fd)); path == filepath.Join(dir, "lock") {
			if flags, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0); flags&unix.O_ACCMODE != unix.O_RDWR {
				t.Errorf("the lock is open with flags %#o", flags)
			}
			return
		}
	}
	t.Error("the lock is not open")
}
