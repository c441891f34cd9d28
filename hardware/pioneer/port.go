package pioneer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"strings"

	"go.bug.st/serial"
)

// Port is a way to reach the robot.
type Port struct {
	Name string
	// Open connects. Closing the connection must end a Read that waits.
	Open func(ctx context.Context, baud int) (io.ReadWriteCloser, error)
}

// The rates that the firmware can be set to, the likeliest first.
var baudRates = []int{9600, 38400, 19200, 115200, 57600}

// PortNamed returns the serial device at a path, or the TCP server at HOST:PORT.
func PortNamed(name string) (Port, error) {
	if strings.HasPrefix(name, "/") || strings.HasPrefix(name, ".") {
		return Port{name, func(_ context.Context, baud int) (io.ReadWriteCloser, error) { return openSerial(name, baud) }}, nil
	}
	address := strings.TrimPrefix(name, "tcp://")
	if _, _, err := net.SplitHostPort(address); err != nil {
		return Port{}, fmt.Errorf("%q is neither a device, such as /dev/ttyUSB0, nor HOST:PORT, such as localhost:8101", name)
	}
	return Port{name, func(ctx context.Context, _ int) (io.ReadWriteCloser, error) {
		return (&net.Dialer{Timeout: lostAfter}).DialContext(ctx, "tcp", address)
	}}, nil
}

func openSerial(path string, baud int) (io.ReadWriteCloser, error) {
	port, err := serial.Open(path, &serial.Mode{BaudRate: baud})
	refusal, refused := errors.AsType[*serial.PortError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such device; plug in the cable, or set port")
	case refused && refusal.Code() == serial.PermissionDenied:
		return nil, errors.New("permission denied; add your user to the group dialout, and log in again")
	case refused && refusal.Code() == serial.PortBusy:
		return nil, errors.New("another program has it open")
	case err != nil:
		return nil, err
	}
	if err := port.ResetInputBuffer(); err != nil {
		return nil, errors.Join(err, port.Close())
	}
	return port, nil
}
