#!/usr/bin/env bash
# Usage: interop.sh [GO TEST FLAG...]
# Runs the tests in ./interop, which need real Firefox, Caddy and nginx. It takes
# those that are missing from Debian's packages.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "$(uname)" != Linux ]; then
	echo "These tests need Linux: their clients come from several loopback addresses." >&2
	exit 1
fi

unpacked=$PWD/.tools/interop
PATH=$PATH:/usr/sbin:$unpacked

have() { command -v "$1" >/dev/null; }

apt_get() {
	local root=()
	[ "$(id -u)" = 0 ] || root=(sudo)
	${root[@]+"${root[@]}"} env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends \
		-o DPkg::Lock::Timeout=300 "$@" >/dev/null
}

# unpack takes a server's program out of its package, and installs only the shared
# libraries that it needs. Installing the package would enable and start a service.
unpack() {
	local name=$1 libraries
	(cd "$scratch" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$name")
	libraries=$(dpkg-deb --field "$scratch/$name"_*.deb Depends | tr , '\n' | grep -E '^ ?(lib|zlib)' | grep -v -e -tools | paste -sd, -)
	apt_get satisfy "$libraries"
	dpkg-deb --extract "$scratch/$name"_*.deb "$scratch/$name"
	install -D "$scratch/$name"/usr/*bin/"$name" "$unpacked/$name"
}

missing=()
have firefox-esr || have firefox || missing+=(firefox-esr)
have caddy || missing+=(caddy)
have nginx || missing+=(nginx)

if [ ${#missing[@]} -gt 0 ]; then
	if ! have apt-get; then
		echo "Please install these, or what your system calls them: ${missing[*]}" >&2
		exit 1
	fi
	echo "Getting system packages: ${missing[*]}"
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	apt_get update
	for name in "${missing[@]}"; do
		if [ "$name" = firefox-esr ]; then apt_get install "$name"; else unpack "$name"; fi
	done
fi

go test -tags interop -count=1 -timeout 20m "$@" ./interop
