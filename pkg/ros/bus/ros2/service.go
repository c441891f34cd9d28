//go:build ros2

package ros2

/*
#include <stdlib.h>
#include <rcl/rcl.h>
#include <rmw/rmw.h>

// rcl takes requests and responses only as C structs, so these convert with the middleware's own serializer.

static bool take_request(rcl_service_t *service, void *support, void *request, rmw_request_id_t *id, rcl_serialized_message_t *bytes) {
	return rcl_take_request(service, id, request) == RCL_RET_OK && rmw_serialize(request, support, bytes) == RMW_RET_OK;
}

static rcl_ret_t respond(rcl_service_t *service, void *support, void *response, rmw_request_id_t id, uint8_t *bytes, size_t length) {
	rmw_serialized_message_t serialized = {bytes, length, length, rcutils_get_default_allocator()};
	rmw_ret_t code = rmw_deserialize(&serialized, support, response);
	return code == RMW_RET_OK ? rcl_send_response(service, &id, response) : code;
}
*/
import "C"

import (
	"log/slog"
	"reflect"
	"time"
	"unsafe"
)

// A client may be heard before it can be answered, since DDS finds the two directions separately.
const clientPatience = 5 * time.Second

// mostReplying bounds the threads that one service's answers hold, when many fall due at once.
const mostReplying = 8

type service struct {
	*serviceSupport
	link     *link
	name     string
	rcl      *C.rcl_service_t
	replying chan struct{}
}

func (l *link) Serve(name string, request, response reflect.Type, serve func([]byte, func([]byte))) error {
	support, err := loadService(request, response)
	if err != nil {
		return err
	}
	defer keepThread()()
	l.mutex.Lock()
	made, err := l.node.NewService(l.forRCL(name), support, nil, nil)
	l.mutex.Unlock()
	if err != nil {
		return plain(err)
	}
	s := &service{support, l, name, handle[C.rcl_service_t](made, "rclService"), make(chan struct{}, mostReplying)}
	announce, inbox := l.receiver.add(func(time.Duration) bool { return s.take(serve) })
	return failure(C.rcl_service_set_on_new_request_callback(s.rcl, announce, inbox))
}

func (s *service) take(serve func([]byte, func([]byte))) bool {
	request := s.request.PrepareMemory()
	bytes := C.rcl_serialized_message_t{allocator: C.rcutils_get_default_allocator()}
	defer s.request.ReleaseMemory(request)
	var id C.rmw_request_id_t
	taken := C.take_request(s.rcl, s.request.support, request, &id, &bytes)
	defer C.free(unsafe.Pointer(bytes.buffer))
	if taken {
		serve(unsafe.Slice((*byte)(bytes.buffer), bytes.buffer_length), func(response []byte) {
			// Answering can block, which must not hold up a node that drives.
			kept := append([]byte(nil), response...)
			s.link.replies.Go(func() { s.respond(id, kept) })
		})
	}
	return bool(taken)
}

func (s *service) respond(id C.rmw_request_id_t, bytes []byte) {
	began := time.Now()
	s.replying <- struct{}{}
	defer func() { <-s.replying }()
	defer keepThread()()
	response := s.response.PrepareMemory()
	defer s.response.ReleaseMemory(response)
	for {
		code := C.respond(s.rcl, s.response.support, response, id, (*C.uint8_t)(unsafe.SliceData(bytes)), C.size_t(len(bytes)))
		err := failure(code)
		if code == C.RCL_RET_TIMEOUT && time.Since(began) < clientPatience && !s.link.closing.Load() {
			continue // the middleware has itself waited
		}
		if err != nil {
			s.link.Log(slog.LevelWarn, "a request to "+s.name+" could not be answered: "+err.Error())
		}
		return
	}
}
