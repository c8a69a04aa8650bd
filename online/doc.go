// Package online takes a game from nothing to online: a server and a client that carry
// snapshots, events, inputs and commands over any connection of package transport. A game that
// has its own networking does not need it.
//
// Both ends share a [Schema], which declares the game's channels. Each channel has methods
// for each end:
//
//	            server                          client
//	[Stream]    Update, UpdateEach, Sent        Feed
//	[Events]    Send, Broadcast, BroadcastIn    Feed
//	[Input]     Assign, Unassign, Due           Entity, SendPending, Send, Lost
//	[Commands]  Received                        Send
//
// The server's game owns its loop and its world, and needs no locks. In each tick it calls
// [Server.Tick], applies the inputs that are due, and calls [Server.Publish]. Nothing there waits
// for a client: one whose link is behind is sent fewer snapshots, always the newest. A server
// with several matches gives each a [Room].
//
// The client's game calls [Connect] once. Snapshots and events then arrive in package netclient
// by themselves, across reconnects, and [Client.Status] says how the connection stands.
//
// A mistake comes back as an error where a method has one. The others panic if they are given a
// peer or a client of another Schema.
//
// A reconnect starts afresh, as a new [Peer]; only commands carry over.
// docs/online.md is the guide, and docs/wire-format.md describes the messages.
//
// # Rounding
//
// The round tags of [wire.Struct] work in states, events, inputs and commands, and leave the game's
// own values as they are. Prediction stays exact: a client gets the entities that it steers
// unrounded, and its predictor steps with each input as rounded. So does the rewind: [Stream.Sent]
// makes it round each state as that client got it. A game's own codec that rounds gets none of this.
// Pass the states through it before recording them, and allow for it in the predictor's same function.
//
// # On a bad link
//
// A snapshot is a difference from the last one acknowledged, and events are repeated until they are.
// Over WebSocket, until a loss is seen, it is a difference from the last one sent, and events go once.
//
// An input or a command goes in one report more than the link has lately lost in a row: once on a
// clean link, twice at 0.5% loss, three or four times at 8%. If every copy is lost, it is sent again
// a round trip later.
//
// What a client is sent follows its acknowledgements, and [Server.Stats] counts what it is not:
//
//   - Jitter, and loss other than the next: everything.
//   - Loss of 2.5% or more over WebTransport, while it takes over 2,400 bytes a round trip and over
//     24 kB/s: as much as QUIC will not hold back, which is about three packets in a round trip at 10%.
//   - A queue of over 100 ms for 400 ms, in more than two late packets: 70% of what the link carried,
//     rising again as the queue clears. On a link with no limit so far, one under 300 ms must last 1.5 s.
//   - 48 frames in flight, on a very long round trip: 12 more in each round trip.
//   - Nothing for 200 ms beyond the round trip: pings, until one is answered.
//   - Packets, but none of the snapshots in them: 300 bytes a second, until it decodes one or times out.
//
// # Limits
//
//	What                                 Limit                             Beyond it
//	channels in a schema                 32, of which 4 inputs             Serve and Connect fail
//	a token                              800 bytes                         Connect fails
//	a state                              1,024 bytes                       Publish leaves it out
//	an event; a command; an input        1,024 bytes; 900; 200             the call fails
//	what one client sees                 4,096 entities; 120 KiB           Publish fails for that client
//	events in a round trip               8 KiB                             they wait
//	events waiting                       256 KiB                           ErrProtocol
//	commands waiting in a client         256                               ErrBacklog
//	commands given to the game           CommandRate                       they wait
//	commands that the game has not read  256 from a client on one channel  ErrProtocol
//	clients remembered, for commands     16 times MaxClients               the oldest is forgotten
//	connections                          MaxClients                        ErrFull
//	the handshake, with Accept           5 s                               ErrTimeout
//	silence                              Timeout                           ErrTimeout
//	a message                            1,100 bytes, well formed          ErrProtocol
//	messages from a client               500 a second, in bursts of 1,000  ErrProtocol
//	inputs parsed, with repeats          4,000 a second for each channel   its messages are ignored
//	commands parsed, with repeats        4,000 a second                    its messages are ignored
//	inputs decoded                       8 a tick, in bursts of 1,024      they are dropped
//
// Towards these, an entity counts as its state plus 14 bytes, and an event as its value plus 13.
// The two rates of parsing are added together, and shared.
//
// # Older peers
//
// Commands and a change of room need wire format 2 at both ends, and the refusal says so. With a peer
// that has only format 1, round tags are ignored, and a rewind on curves goes by time alone. So it does
// in a connection's first round trip, unless the schema has commands or round tags.
package online
