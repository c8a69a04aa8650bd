MODULE := github.com/netlerp/netlerp
TOOLS := $(CURDIR)/.tools
LINT := $(TOOLS)/golangci-lint-v2.15.0/golangci-lint
APIDIFF_VERSION := v0.0.0-20261121134650-e1094eeca1b5
APIDIFF := $(TOOLS)/apidiff-$(APIDIFF_VERSION)/apidiff

# These use the standard library alone, and need no display and no cgo.
CORE := ./components/... ./netclient ./netclient/delay ./netserver ./systems ./tags

LINUX := $(filter Linux,$(shell uname))
SCREEN := $(if $(LINUX),$(DISPLAY),yes)
XVFB := $(if $(LINUX),xvfb-run -a)

.PHONY: demo web test race e2e compat interop lint bench pictures api

demo:
ifeq ($(SCREEN),)
	@echo "There is no display, so the demo runs in a browser: open the address below."
	@echo "For a window, set DISPLAY or run this from a desktop."
	@$(MAKE) --no-print-directory web
else
	@scripts/setup.sh window
	go run ./demo $(ARGS)
endif

web:
	@scripts/setup.sh
	GOOS=js GOARCH=wasm go build -o bin/web/demo.wasm ./demo
	install -m 644 "$$(go env GOROOT)/lib/wasm/wasm_exec.js" bin/web/
	CGO_ENABLED=0 go run ./demo/server -web bin/web

test:
	@scripts/setup.sh window xvfb
	env -u DISPLAY CGO_ENABLED=0 go test $(CORE)
	$(XVFB) go test ./...
	@echo "Left out: examples/donburi, which needs donburi and gmath. Run 'go test ./...' there."
	@echo "Left out: the slower checks, which .ci/run adds: make race, e2e, compat and interop."

race:
	@scripts/setup.sh window xvfb
	$(XVFB) go test -race -timeout 30m ./...

# The demo in a real window and in Chromium. With no package argument, go test shows what it left out.
e2e:
	@scripts/setup.sh window xvfb browser
	go test -C e2e -count=1 -timeout 30m

# Each release's own tests, against today's library. For a part: make compat ARGS='./online -run Room'
compat:
	@scripts/setup.sh window xvfb
	@status=0; for skips in compat/*.skip; do \
		scripts/compat.sh "$$(basename "$$skips" .skip)" $(ARGS) || status=1; \
	done; exit $$status

# Firefox, Caddy and nginx.
interop:
	@scripts/setup.sh
	scripts/interop.sh

lint: $(LINT) $(APIDIFF)
	@scripts/setup.sh window
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "Not formatted: $$unformatted"; exit 1; }
	go vet -tags interop ./...
	GOOS=js GOARCH=wasm go vet -tags interop ./...
	GOOS=windows go vet -tags interop ./...
	go vet -C e2e ./...
	$(LINT) run ./...
	GOOS=js GOARCH=wasm $(LINT) run ./...
	cd e2e && $(LINT) run ./...
	@scripts/imports.sh $(CORE)
	@scripts/unfused.sh
	@scripts/apidiff.sh $(APIDIFF)
	@echo "Of examples/donburi, only the formatting was checked."

bench:
	@scripts/setup.sh window
	scripts/bench.sh ./...

pictures:
	go run ./cmd/netlab compare -motion all -chart docs/img/compare.png
	go run ./cmd/netlab compare -chart docs/img/delay.png lan wifi bad
	go run ./demo/internal/animate > docs/img/smoothing.gif
ifeq ($(LINUX),)
	@echo "Left out: docs/img/demo.png, which needs Linux with Xvfb."
else
	@scripts/setup.sh window xvfb
	$(XVFB) -s '-screen 0 1120x750x24' demo/picture.sh docs/img/demo.png
endif

# Records additions to the API, after checking that nothing recorded is broken.
api: $(APIDIFF)
	@scripts/apidiff.sh $(APIDIFF)
	$(APIDIFF) -m -w api/netlerp.export $(MODULE)

$(LINT):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

$(APIDIFF):
	GOBIN=$(@D) go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)
