package online

import (
	"container/list"
	"math/rand/v2"
	"sync/atomic"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

// idleSessions is how many clients that have left a server remembers, for each of MaxClients.
const idleSessions = 16

// A session is what a server knows of one client across its connections: which of its commands
// the game has had.
type session struct {
	id       protocol.SessionID
	instance uint32
	next     atomic.Uint64

	connections int
	idle        *list.Element // while there are none
}

func (s *session) ack() protocol.CommandAck {
	return protocol.CommandAck{Instance: s.instance, Next: s.next.Load()}
}

// A sessionTable holds the sessions that have a connection, and those that had one most recently.
// Its zero value is empty.
type sessionTable struct {
	byID map[protocol.SessionID]*session
	idle list.List // oldest first
}

func (t *sessionTable) acquire(id protocol.SessionID) *session {
	if t.byID == nil {
		t.byID = map[protocol.SessionID]*session{}
	}
	s := t.byID[id]
	if s == nil {
		s = &session{id: id, instance: rand.Uint32()}
		t.byID[id] = s
	} else if s.connections == 0 {
		t.idle.Remove(s.idle)
	}
	s.connections++
	return s
}

func (t *sessionTable) release(s *session, maxClients int) {
	if s.connections--; s.connections == 0 {
		s.idle = t.idle.PushBack(s)
	}
	if t.idle.Len()/idleSessions > maxClients {
		delete(t.byID, t.idle.Remove(t.idle.Front()).(*session).id)
	}
}
