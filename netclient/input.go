package netclient

// Input is one tick of a player's input.
type Input[I any] struct {
	// Seq numbers the inputs, from 1.
	Seq uint32
	// Resync says that no earlier input is coming, so the server must not wait for one.
	Resync bool
	// View is what the player saw when giving the input.
	View  View
	Value I
}
