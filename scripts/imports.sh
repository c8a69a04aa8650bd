#!/usr/bin/env bash
# Usage: imports.sh PACKAGE...
# Fails if the packages depend on another module, or on the network.
set -euo pipefail

outside=$(go list -deps -f '{{if or (eq .ImportPath "net") (and .Module (not .Module.Main))}}{{.ImportPath}}{{end}}' "$@")
if [ -n "$outside" ]; then
	printf 'The core must need only the standard library, and no sockets, but imports:\n%s\n' "$outside" >&2
	exit 1
fi
echo "The core imports only the standard library."
