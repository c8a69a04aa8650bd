//go:build !js

package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"os"
	"path/filepath"

	"github.com/netlerp/netlerp/netclient/netsim"
)

//go:embed index.html
var index string

// site serves the page, and from the folder only the two files that the page needs.
func site(folder string) (http.Handler, error) {
	var page bytes.Buffer
	if err := template.Must(template.New("index").Parse(index)).Execute(&page, struct{ Links []string }{netsim.Presets()}); err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page.Bytes()) })
	for _, name := range []string{"demo.wasm", "wasm_exec.js"} {
		path := filepath.Join(folder, name)
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("-web: %w; make web builds it", err)
		}
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "no-cache") // or a rebuild would go unseen
			http.ServeFile(w, r, path)
		})
	}
	return mux, nil
}
