package netlerp

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

// maxName is the most bytes of a player's name.
const maxName = 32

// Options say where a game runs. The zero value plays alone, and opens no socket.
type Options struct {
	// Host is the address on which friends can join, such as ":4433", over both TCP and UDP.
	Host string
	// Public is the address that the invitation gives, as host or host:port. The
	// default is Host's, or else this machine's address on its own network.
	Public string
	// Origins lists the web pages from which a guest in a browser may join, as in "https://*.example.com".
	Origins []string
	// Headless has [Game.Run] serve on Host with no player of its own. On Linux, a program
	// that imports Ebitengine still needs a display: give such a server a main package of its own.
	Headless bool
	// Join is a host's invitation, or the https:// address of a server that has a real certificate.
	Join string

	// Name becomes [Player.Name]. It is sent as the token, which Server.Accept can check.
	Name string
	// Link puts the player on a simulated network: a preset of package netsim, such as "mobile", or a trace file.
	Link string

	// OnError is told of trouble that ends no game, such as a lost connection or an
	// entity that cannot be sent. It runs on the game's goroutine. Nil logs it, at most once a second.
	OnError func(error)

	// Timeline tunes the picture. A server needs its clients' MaxGuess and Extrapolation.
	Timeline netclient.Config
	// Server limits and checks the clients. Its Inputs are not used.
	Server online.ServerConfig
	// MaxRewind is how far back [Kind.Hit] follows a player who lags. The default is 1 s.
	MaxRewind time.Duration
	// Listener is one more for the server to accept from, and to close, such as one with a real certificate.
	Listener transport.Listener
	// Dialer joins a server in place of Join.
	Dialer transport.Dialer
}

// Flags parses the command line, with any flags that the game has declared, and
// returns the options that -host, -public, -headless, -join, -name and -link give.
func Flags() Options {
	var o Options
	flag.StringVar(&o.Host, "host", "", "let friends join on this `address`, such as :4433")
	flag.StringVar(&o.Public, "public", "", "the `address` at which friends outside your network reach you")
	flag.BoolVar(&o.Headless, "headless", false, "with -host, serve with no window")
	flag.StringVar(&o.Join, "join", "", "join with this `invitation`")
	flag.StringVar(&o.Name, "name", "", "your `name`")
	flag.StringVar(&o.Link, "link", "", "simulate a `network`: a trace file, or one of "+strings.Join(netsim.Presets(), ", "))
	flag.Parse()
	return o
}

func (o *Options) joins() bool { return o.Join != "" || o.Dialer != nil }

func (o *Options) check() error {
	switch {
	case o.joins() && (o.Host != "" || o.Listener != nil || o.Headless):
		return errors.New("the options both host and join: choose one")
	case o.Join != "" && o.Dialer != nil:
		return errors.New("the options have both Join and a Dialer: choose one")
	case o.Headless && o.Host == "" && o.Listener == nil:
		return errors.New("nobody could join a headless server that has no address: add one, as with -host :4433")
	case o.Public != "" && o.Host == "":
		return errors.New("a public address is for a host: add one, as with -host :4433")
	}
	return nil
}

func (o *Options) reporter() func(error) {
	if o.OnError != nil {
		return o.OnError
	}
	sometimes := &rate.Sometimes{First: 5, Interval: time.Second}
	return func(err error) { sometimes.Do(func() { log.Print(err) }) }
}

// nameOf cuts a client's token to a name that is fit to show, and to send on.
func nameOf(peer *online.Peer) string {
	name := strings.Join(strings.Fields(peer.Token()), " ")
	name = strings.ToValidUTF8(name[:min(len(name), maxName)], "")
	return cmp.Or(name, fmt.Sprint("player ", peer.ID()))
}
