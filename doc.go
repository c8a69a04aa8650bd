// Package netlerp makes a game multiplayer. Declare what crosses the network
// once, for both ends, and run the same program alone, as a host, as a guest or
// as a server. Other players then move smoothly, the player's own entity answers
// at once, and a shot hits what the player saw.
//
//	var (
//		game  = netlerp.NewGame("tag/1")
//		ships = netlerp.NewKind[Ship](game) // or Bind, for donburi
//		keys  = netlerp.NewInput(ships, step)
//	)
//
// A [Game] is made of these declarations:
//
//	[Kind]     entities, which the server has and each client mirrors
//	[Input]    what a player holds down, and the step that it drives
//	[Value]    one state, such as the score
//	[Event]    something that happens once, from the server to the players
//	[Command]  a message from a player to the server
//
// The server's half of the game is its [Rules]. [Game.Run] starts it all, and
// gives the window a [Client]. Package netlerptest plays it in virtual time.
//
// Everything here belongs to one goroutine, the game's. A mistake in a declaration
// is an error of Run, Play or Serve. A call that can only be a fault in the
// program, such as one with a World of another game, panics and says why.
//
// The package has no netcode of its own. It joins up packages netclient, systems,
// netserver, online and transport, and hands out their objects for what it does
// not cover. A game with a server of its own starts with those, and with package tags.
// The README and the docs folder are the manual.
package netlerp
