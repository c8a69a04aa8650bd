package netlerp

import (
	"errors"

	"github.com/netlerp/netlerp/transport"
)

func host(*Options) (transport.Listener, func() string, error) {
	return nil, nil, errors.New("a browser cannot listen for friends: play alone, or join a native host")
}
