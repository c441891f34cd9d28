package ros1

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/bluenviron/goroslib/v2/pkg/apiparam"
	"github.com/bluenviron/goroslib/v2/pkg/xmlrpc"
)

const simulatedTime = "use_sim_time"

// readParameters adds what the master holds to what the command line gave, the nearest scope first.
func (t *Transport) readParameters() error {
	keys, err := apiparam.NewClient(t.master.Host, t.name, t.web).GetParamNames()
	if err != nil {
		return fmt.Errorf("cannot list the master's parameters: %w", err)
	}
	for _, scope := range []string{t.name, t.expand(sharedSpace), "/"} {
		for _, key := range keys {
			name := path.Base(key)
			if _, given := t.parameters[name]; given || path.Dir(key) != scope || scope == "/" && name != simulatedTime {
				continue
			}
			if t.parameters[name], err = t.fetch(key); err != nil {
				return fmt.Errorf("parameter %s is not a number, a truth value, text, or a flat list of those", key)
			}
		}
	}
	return nil
}

func (t *Transport) fetch(key string) (any, error) {
	if list, err := fetchAs[[]any](t, key); err == nil {
		return list, nil
	}
	return fetchAs[any](t, key) // goroslib reads anything but a list into an interface
}

func fetchAs[T any](t *Transport, key string) (T, error) {
	var response struct {
		Code    int
		Message string
		Value   T
	}
	err := xmlrpc.NewClient(t.master.Host, t.web).Do("getParam", apiparam.RequestGetParam{CallerID: t.name, Key: key}, &response)
	return response.Value, err
}

// Given lists the parameters that the user has set, on the command line or on the master.
func (t *Transport) Given() []string { return slices.Sorted(maps.Keys(t.parameters)) }
