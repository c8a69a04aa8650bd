//go:build !js

package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
)

func TestTheSiteServesThePageAndItsTwoFilesOnly(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"demo.wasm", "wasm_exec.js", "notes.txt"} {
		testkit.Must(t, os.WriteFile(filepath.Join(folder, name), []byte("x"), 0o600))
	}
	handler, err := site(folder)
	testkit.Must(t, err)
	get := func(path string) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		return w
	}
	testkit.Equal(t, "the page loads the game", strings.Contains(get("/").Body.String(), "demo.wasm"), true)
	testkit.Equal(t, "type of the game", get("/demo.wasm").Header().Get("Content-Type"), "application/wasm")
	testkit.Equal(t, "the script", get("/wasm_exec.js").Body.String(), "x")
	testkit.Equal(t, "status of another file", get("/notes.txt").Code, http.StatusNotFound)
}
