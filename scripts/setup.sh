#!/usr/bin/env bash
# Usage: setup.sh NEED...
# Makes sure of each need: "window" to build Ebitengine programs, "xvfb" to run
# them with no screen, "browser" for the wasm tests. On Debian and Ubuntu it
# installs what is missing; on another Linux it names it. On other systems it
# asks for Go alone: the tests there leave out what they lack, and say so.
set -euo pipefail

have() { command -v "$1" >/dev/null; }
missing=()

window() {
	have gcc || missing+=(gcc libc6-dev)
	for pair in X11/Xlib.h:libx11-dev GL/glx.h:libgl1-mesa-dev X11/extensions/Xrandr.h:libxrandr-dev \
		X11/Xcursor/Xcursor.h:libxcursor-dev X11/extensions/Xinerama.h:libxinerama-dev \
		X11/extensions/XInput2.h:libxi-dev X11/extensions/xf86vmode.h:libxxf86vm-dev; do
		echo "#include <${pair%:*}>" | gcc -E - >/dev/null 2>&1 || missing+=("${pair#*:}")
	done
}

xvfb() {
	have xvfb-run || missing+=(xvfb)
	have xauth || missing+=(xauth)
	have xdotool || missing+=(xdotool)
	compgen -G '/usr/lib*/dri/swrast_dri.so' >/dev/null || compgen -G '/usr/lib/*/dri/swrast_dri.so' >/dev/null ||
		missing+=(libgl1-mesa-dri)
}

browser() {
	if have google-chrome || have chromium || have chromium-browser; then return; fi
	if grep -qs '^ID=ubuntu' /etc/os-release; then missing+=(chromium-browser); else missing+=(chromium); fi
}

have go || { echo "Go 1.26 or later is needed: https://go.dev/dl" >&2; exit 1; }
[ "$(uname)" = Linux ] || exit 0
for need; do "$need"; done
[ ${#missing[@]} -gt 0 ] || exit 0

root=()
[ "$(id -u)" = 0 ] || root=(sudo)
if ! have apt-get || ! have "${root[0]:-apt-get}"; then
	echo "Please install these, or what your system calls them: ${missing[*]}" >&2
	exit 1
fi
echo "Installing system packages: ${missing[*]}"
${root[@]+"${root[@]}"} apt-get update -qq
${root[@]+"${root[@]}"} env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
