package gems

import (
	"github.com/quasilyte/gmath"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/transport"
)

// Client is the connection and the timeline, which outlast any level.
type Client struct {
	Systems *systems.Systems
	Online  *online.Client

	ships  *netclient.Stream[Ship]
	gems   *netclient.Stream[Gem]
	player *netclient.Predictor[Ship, gmath.Vec]
}

// Connect starts connecting, and returns at once.
func Connect(dial transport.Dialer) (*Client, error) {
	timeline, err := netclient.New(netclient.Config{})
	if err != nil {
		return nil, err
	}
	c := &Client{
		Systems: systems.New(timeline),
		ships:   netclient.NewStream(timeline, blendShip),
		gems:    netclient.NewStream(timeline, blendGem),
	}
	netclient.SetPosition(c.ships, shipPosition)
	netclient.SetPosition(c.gems, gemPosition)
	if c.player, err = netclient.NewPredictor(c.ships, step, sameShip, netclient.PredictorConfig{}); err != nil {
		return nil, err
	}
	c.Online, err = online.Connect(schema, dial, timeline, online.ClientConfig{}, shipChannel.Feed(c.ships), gemChannel.Feed(c.gems))
	return c, err
}

// Steer predicts one tick of the local player, and sends it.
func (c *Client) Steer(direction gmath.Vec) error {
	id, ok := steering.Entity(c.Online)
	if !ok {
		return nil
	}
	c.player.Control(id)
	c.player.Step(direction)
	return steering.SendPending(c.Online, c.player.Pending())
}

// Score is the number of gems that the local player has.
func (c *Client) Score() int {
	ship, _ := c.player.State()
	return int(ship.Score)
}
