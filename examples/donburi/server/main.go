// Server runs the horde game on a machine with no display, where a program that
// imports Ebitengine cannot start:
//
//	go run ./server -host :4433
package main

import (
	"log"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/examples/donburi/horde"
)

func main() {
	options := netlerp.Flags()
	options.Headless = true
	if err := horde.Game.Run(horde.Rules(horde.Size), options, nil); err != nil {
		log.Fatal(err)
	}
}
