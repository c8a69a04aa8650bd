//go:build !js

package main

import (
	"embed"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
)

//go:embed index.html
var page embed.FS

// site serves the page, and from the folder only the two files that the page needs.
func site(folder string) (http.Handler, error) {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", http.FileServerFS(page))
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
