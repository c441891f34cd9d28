package ros1

import (
	"bytes"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/bluenviron/goroslib/v2/pkg/apimaster"
	"github.com/bluenviron/goroslib/v2/pkg/apiparam"
	"github.com/bluenviron/goroslib/v2/pkg/xmlrpc"

	"modnav/msgs/topics"
	"modnav/pkg/ros/bus/live"
)

// standInMaster only tells a new subscriber who publishes. test/ros1 uses the real one.
func standInMaster(t *testing.T) (argument string) {
	server := must(xmlrpc.NewServer("127.0.0.1:0", patience))
	t.Cleanup(server.Close)
	var mutex sync.Mutex
	publishers := map[string][]string{}
	go server.Serve(func(request *xmlrpc.RequestRaw) any {
		mutex.Lock()
		defer mutex.Unlock()
		var r apimaster.RequestRegister
		switch _ = request.Decode(&r); request.Method {
		case "getUri":
			return apimaster.ResponseGetURI{Code: success}
		case "getParamNames":
			return apiparam.ResponseGetParamNames{Code: success}
		case "registerPublisher":
			publishers[r.Topic] = append(publishers[r.Topic], r.CallerURL)
		}
		return apimaster.ResponseRegister{Code: success, URIs: publishers[r.Topic]}
	})
	return "__master:=" + server.URL(net.IPv4(127, 0, 0, 1), "")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func join(t *testing.T, master, name string) *Transport {
	transport := must(Open(name, []string{master, "__hostname:=127.0.0.1", "__ns:=/"}, func() {}))
	t.Cleanup(func() { _ = transport.Close() })
	return transport
}

// hear returns the start of each message. Nothing more is read until that has been taken.
func hear(t *testing.T, transport *Transport, c topics.Channel, room int) chan string {
	heard := make(chan string, room)
	if err := transport.Subscribe(c, func(message []byte) {
		select {
		case heard <- string(message[:min(len(message), 8)]):
		case <-t.Context().Done():
		}
	}); err != nil {
		t.Fatal(err)
	}
	return heard
}

func next(t *testing.T, heard chan string) string {
	t.Helper()
	select {
	case message := <-heard:
		return message
	case <-time.After(time.Minute):
		t.Fatal("no message came")
		return ""
	}
}

func write(t *testing.T, w live.Writer, message []byte) {
	t.Helper()
	if err := w.Write(message); err != nil {
		t.Fatal(err)
	}
}

func TestEachWritersLatchReachesEveryLateReceiver(t *testing.T) {
	master, channel := standInMaster(t), topics.TFStatic.Channel()
	talker, listener := join(t, master, "talker"), join(t, master, "listener")
	write(t, must(talker.advertise(channel)), []byte("lidar"))
	write(t, must(talker.advertise(channel)), []byte("sonar"))
	write(t, must(listener.advertise(channel)), []byte("its own"))
	for receiver := range 2 {
		heard := hear(t, listener, channel, 4)
		if first, second := next(t, heard), next(t, heard); first != "lidar" || second != "sonar" {
			t.Errorf("receiver %d heard %q and %q", receiver, first, second)
		}
	}
}

func TestStuckSubscriberHoldsNobodyUpAndGetsTheNewest(t *testing.T) {
	master, channel := standInMaster(t), topics.Map.Channel()
	talker := join(t, master, "talker")
	w := must(talker.advertise(channel))
	write(t, w, []byte("first"))
	if w.Heard() {
		t.Error("heard by nobody")
	}
	heard := hear(t, join(t, master, "listener"), channel, 0)
	if next(t, heard); !w.Heard() {
		t.Error("not heard by a subscriber")
	}
	const flood = 100
	for range flood {
		write(t, w, bytes.Repeat([]byte{1}, 1<<20))
	}
	write(t, w, []byte("last"))
	received := 0
	for next(t, heard) != "last" {
		received++
	}
	if received == flood {
		t.Error("every stale message was kept")
	}
}

func TestLastMessageIsSentBeforeClosing(t *testing.T) {
	master, channel := standInMaster(t), topics.Goal.Channel()
	talker := join(t, master, "talker")
	w := must(talker.advertise(channel))
	write(t, w, []byte("go"))
	heard := hear(t, join(t, master, "listener"), channel, 4)
	next(t, heard)
	write(t, w, []byte("stop"))
	if err := talker.Close(); err != nil || next(t, heard) != "stop" {
		t.Errorf("closed with %v", err)
	}
}
