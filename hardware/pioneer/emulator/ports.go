package emulator

import (
	"errors"
	"net"
	"os"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// Plug serves on a new pseudo-terminal, with a symbolic link to it at path, until unplug is called.
func (e *Emulator) Plug(path string) (unplug func() error, err error) {
	robotEnd, clientEnd, err := pty.Open()
	if err != nil {
		return nil, err
	}
	// The client's end is held open, since the other cannot be read while nobody has it.
	release := func() error { return errors.Join(robotEnd.Close(), clientEnd.Close()) }
	if _, err = term.MakeRaw(int(clientEnd.Fd())); err == nil {
		err = os.Symlink(clientEnd.Name(), path)
	}
	if err != nil {
		return nil, errors.Join(err, release())
	}
	go e.Serve(terminal{robotEnd, int(clientEnd.Fd())})
	return func() error { return errors.Join(os.Remove(path), release()) }, nil
}

// A terminal keeps lifting the client's claim to exclusive use. On a real port that ends with the client, but here
// it would outlive one that is killed, and shut out the next.
type terminal struct {
	*os.File
	clientEnd int
}

func (t terminal) Read(data []byte) (int, error) {
	n, err := t.File.Read(data)
	if err == nil {
		err = unix.IoctlSetInt(t.clientEnd, unix.TIOCNXCL, 0)
	}
	return n, err
}

// Accept serves one client after another, until the listener is closed.
func (e *Emulator) Accept(listener net.Listener) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		e.Serve(client)
		_ = client.Close() // it has hung up already
	}
}
