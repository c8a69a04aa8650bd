// Package netsim simulates a bad network, so that a game can be tried and
// tested on one.
//
// A [Profile] describes a path, by a model or by a recorded [Trace]. A [Link]
// carries messages of any type along it, in one direction. Time is an argument
// and chance comes from a seed, so a run can be repeated exactly.
//
// Bandwidth is not modelled: a message's size makes no difference.
package netsim
