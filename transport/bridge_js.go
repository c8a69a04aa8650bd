package transport

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"
)

// await waits for a promise.
func await(ctx context.Context, promise js.Value) (js.Value, error) {
	var (
		value             js.Value
		err               error
		resolved, refused js.Func
	)
	settled := make(chan struct{})
	settle := func() {
		resolved.Release()
		refused.Release()
		close(settled)
	}
	resolved = js.FuncOf(func(_ js.Value, args []js.Value) any {
		value = args[0]
		settle()
		return nil
	})
	refused = js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = errors.New(js.Global().Call("String", args[0]).String())
		settle()
		return nil
	})
	promise.Call("then", resolved, refused)
	select {
	case <-settled:
		return value, err
	case <-ctx.Done():
		return js.Undefined(), ctx.Err()
	}
}

// construct calls a global constructor, and returns what it throws as an error.
func construct(name string, args ...any) (object js.Value, err error) {
	class := js.Global().Get(name)
	if class.IsUndefined() {
		return js.Undefined(), fmt.Errorf("this browser offers this page no %s", name)
	}
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = thrown
		default:
			panic(thrown)
		}
	}()
	return class.New(args...), nil
}

var uint8Array = js.Global().Get("Uint8Array")

func toJS(b []byte) js.Value {
	array := uint8Array.New(len(b))
	js.CopyBytesToJS(array, b)
	return array
}

// fromJS copies no more of a message than shows it to be too large.
func fromJS(array js.Value) []byte {
	msg := make([]byte, min(array.Length(), MaxMessage+1))
	js.CopyBytesToGo(msg, array)
	return msg
}
