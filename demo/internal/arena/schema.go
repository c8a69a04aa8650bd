package arena

import (
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
)

// All that crosses the network.
var (
	Schema  = online.NewSchema("netlerp-arena/1")
	Ships   = online.DeclareStream[Ship](Schema, "ships", nil)
	Inputs  = online.DeclareInput[Input](Ships, "inputs", nil)
	Shots   = online.DeclareEvents[Shot](Schema, "shots", nil)
	Rulings = online.DeclareEvents[Ruling](Schema, "rulings", nil)
)

// Shot goes to everyone who can see the shooter or the victim.
type Shot struct {
	Shooter  netclient.ID
	Victim   netclient.ID // 0 for a miss
	From, To Vec          `wire:"round=1/4"`
	Fatal    bool
}

// Ruling tells a shooter how the server judged a shot.
type Ruling struct {
	Input   uint32 // the Seq of the input that fired
	Verdict netserver.Verdict
	Rewind  time.Duration // how far back the server went
	Found   bool          // the input's Target was there,
	Target  Vec           // at this place
}
