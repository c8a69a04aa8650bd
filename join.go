package netlerp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/netlerp/netlerp/internal/invitation"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

func (c *Client) connect(o *Options) (err error) {
	dial := o.Dialer
	if strings.HasPrefix(o.Join, "https://") || strings.HasPrefix(o.Join, "http://") {
		dial, err = transport.NewDialer(o.Join, transport.DialConfig{})
	} else if o.Join != "" {
		dial, err = c.accept(o.Join)
	}
	if err == nil && o.Link != "" {
		dial, err = simulate(dial, o.Link)
	}
	if err == nil {
		c.Online, err = online.Connect(c.game.schema, dial, c.Systems.Client(), online.ClientConfig{Token: o.Name}, c.feeds...)
	}
	return err
}

// accept returns the dialer for an invitation. Its errors say what a failure means to a guest.
func (c *Client) accept(text string) (transport.Dialer, error) {
	address, hash, err := invitation.Parse(text)
	if err != nil {
		return nil, err
	}
	dial, err := transport.NewDialer(address, transport.DialConfig{CertificateHash: hash})
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (transport.Conn, error) {
		conn, err := dial(ctx)
		switch {
		case errors.Is(err, transport.ErrCertificate):
			c.stale.Store(&plainError{"netlerp: the invitation is stale, for the host has started again since: ask for a new one", err})
		case errors.Is(err, transport.ErrNoAnswer):
			err = &plainError{"no answer from " + address + ": the host has stopped, or cannot be reached from this network", err}
		}
		return conn, err
	}, nil
}

// A plainError is fit to show to a player. Its cause is there to unwrap.
type plainError struct {
	text  string
	cause error
}

func (e *plainError) Error() string { return e.text }
func (e *plainError) Unwrap() error { return e.cause }

func simulate(dial transport.Dialer, link string) (transport.Dialer, error) {
	profile, err := netsim.Load(link)
	if err != nil {
		return nil, err
	}
	simulator, err := transport.NewSimulator(profile, 1)
	if err != nil {
		return nil, err
	}
	return simulator.WrapDialer(dial), nil
}

// checkConnection returns what ends the game, and reports other trouble when it changes.
func (c *Client) checkConnection() error {
	if stale := c.stale.Load(); stale != nil {
		return stale
	}
	switch status := c.Online.Status(); {
	case status.State == online.Closed:
		return fmt.Errorf("netlerp: %w", status.Err)
	case status.Err == nil:
		c.reported = ""
	case status.Err.Error() != c.reported:
		c.reported = status.Err.Error()
		c.report(fmt.Errorf("netlerp: %v: %w", status.State, status.Err))
	}
	return nil
}
