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
//	[Input]     Assign, Due                     Entity, SendPending, Send, Lost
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
// docs/online.md lists the limits, and docs/wire-format.md describes the messages.
package online
