//go:build ros2

package ros2

/*
#include <dlfcn.h>
#include <stdlib.h>
#include <rcl/rcl.h>
#include <rmw/rmw.h>

static void *call(void *function) { return ((void *(*)(void))function)(); }
static void call_with(void *function, void *argument) { ((void (*)(void *))function)(argument); }

static rmw_ret_t from_bytes(uint8_t *bytes, size_t length, void *support, void *message) {
	rmw_serialized_message_t serialized = {bytes, length, length, rcutils_get_default_allocator()};
	return rmw_deserialize(&serialized, support, message);
}

#cgo LDFLAGS: -ldl
*/
import "C"

import (
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"unsafe"

	"github.com/tiiuae/rclgo/pkg/rclgo"
	"github.com/tiiuae/rclgo/pkg/rclgo/types"

	"modnav/msgs"
)

// symbol finds a function that rosidl generated for a type such as std_srvs/srv/Trigger.
func symbol(name, library, prefix, suffix string) (unsafe.Pointer, error) {
	rosPackage, _, _ := strings.Cut(name, "/")
	file := C.CString("lib" + rosPackage + "__rosidl_" + library + "_c.so")
	defer C.free(unsafe.Pointer(file))
	loaded := C.dlopen(file, C.RTLD_LAZY)
	if loaded == nil {
		return nil, fmt.Errorf("the ROS package %s is not installed, or its workspace is not sourced", rosPackage)
	}
	function := C.CString(prefix + strings.ReplaceAll(name, "/", "__") + suffix)
	defer C.free(unsafe.Pointer(function))
	found := C.dlsym(loaded, function)
	if found == nil {
		return nil, fmt.Errorf("the installed %s has no %s", rosPackage, name)
	}
	return found, nil
}

func loadSupport(kind, name string) (unsafe.Pointer, error) {
	get, err := symbol(name, "typesupport", "rosidl_typesupport_c__get_"+kind+"_type_support_handle__", "")
	if err != nil {
		return nil, err
	}
	return C.call(get), nil
}

// messageSupport lets rclgo treat any message as bytes. rcl takes requests and responses only as C structs, so for
// those it converts with the middleware's own serializer.
type messageSupport struct {
	support, create, destroy unsafe.Pointer
}

func loadMessage(message reflect.Type) (*messageSupport, error) {
	name, s := msgs.Name(message), &messageSupport{}
	var err error
	if s.support, err = loadSupport("message", name); err != nil {
		return nil, err
	}
	if s.create, err = symbol(name, "generator", "", "__create"); err != nil {
		return nil, err
	}
	s.destroy, err = symbol(name, "generator", "", "__destroy")
	return s, err
}

type rawMessage struct {
	support *messageSupport
	bytes   []byte
	err     error
}

func (m *rawMessage) CloneMsg() types.Message                  { return new(*m) }
func (m *rawMessage) SetDefaults()                             {}
func (m *rawMessage) GetTypeSupport() types.MessageTypeSupport { return m.support }

func (s *messageSupport) New() types.Message             { return &rawMessage{support: s} }
func (s *messageSupport) TypeSupport() unsafe.Pointer    { return s.support }
func (s *messageSupport) PrepareMemory() unsafe.Pointer  { return C.call(s.create) }
func (s *messageSupport) ReleaseMemory(p unsafe.Pointer) { C.call_with(s.destroy, p) }

func (s *messageSupport) AsCStruct(dst unsafe.Pointer, src types.Message) {
	m := src.(*rawMessage)
	m.err = failure(C.from_bytes((*C.uint8_t)(unsafe.SliceData(m.bytes)), C.size_t(len(m.bytes)), s.support, dst))
}

func (s *messageSupport) AsGoStruct(dst types.Message, src unsafe.Pointer) {
	serialized := C.rmw_serialized_message_t{allocator: C.rcutils_get_default_allocator()}
	m := dst.(*rawMessage)
	m.err = failure(C.rmw_serialize(src, (*C.rosidl_message_type_support_t)(s.support), &serialized))
	m.bytes = C.GoBytes(unsafe.Pointer(serialized.buffer), C.int(serialized.buffer_length))
	C.free(unsafe.Pointer(serialized.buffer))
}

type serviceSupport struct {
	support           unsafe.Pointer
	request, response *messageSupport
}

func (s *serviceSupport) Request() types.MessageTypeSupport  { return s.request }
func (s *serviceSupport) Response() types.MessageTypeSupport { return s.response }
func (s *serviceSupport) TypeSupport() unsafe.Pointer        { return s.support }

func loadService(request, response reflect.Type) (*serviceSupport, error) {
	s := &serviceSupport{}
	var err error
	if s.support, err = loadSupport("service", msgs.ServiceName(request)); err != nil {
		return nil, err
	}
	if s.request, err = loadMessage(request); err != nil {
		return nil, err
	}
	s.response, err = loadMessage(response)
	return s, err
}

func (l *link) Serve(name string, request, response reflect.Type, serve func([]byte, func([]byte))) error {
	support, err := loadService(request, response)
	if err != nil {
		return err
	}
	failed := func(err error) bool {
		if err != nil {
			l.Log(slog.LevelWarn, "a request to "+name+" was not answered properly: "+err.Error())
		}
		return err != nil
	}
	onRequest := func(_ *rclgo.ServiceInfo, received types.Message, sender rclgo.ServiceResponseSender) {
		if m := received.(*rawMessage); !failed(m.err) {
			serve(m.bytes, func(bytes []byte) {
				answer := &rawMessage{support: support.response, bytes: bytes}
				_ = failed(plain(sender.SendResponse(answer))) || failed(answer.err)
			})
		}
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	service, err := l.node.NewService(l.forRCL(name), support, nil, onRequest)
	if err != nil {
		return plain(err)
	}
	l.seldom.add(func(set *rclgo.WaitSet) { set.AddServices(service) })
	return nil
}
