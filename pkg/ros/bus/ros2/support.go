//go:build ros2

package ros2

/*
#include <dlfcn.h>
#include <stdlib.h>

static void *call(void *function) { return ((void *(*)(void))function)(); }
static void call_with(void *function, void *argument) { ((void (*)(void *))function)(argument); }

#cgo LDFLAGS: -ldl
*/
import "C"

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unsafe"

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
		return nil, fmt.Errorf("%w: the installed %s has no %s", errors.ErrUnsupported, rosPackage, name)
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

// messageSupport is what rclgo needs to make a publisher or a subscription. It is never asked to convert.
type messageSupport struct {
	types.MessageTypeSupport
	support, create, destroy unsafe.Pointer
}

func (s *messageSupport) TypeSupport() unsafe.Pointer    { return s.support }
func (s *messageSupport) PrepareMemory() unsafe.Pointer  { return C.call(s.create) }
func (s *messageSupport) ReleaseMemory(p unsafe.Pointer) { C.call_with(s.destroy, p) }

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
