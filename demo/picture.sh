#!/usr/bin/env bash
# Usage: xvfb-run -a -s '-screen 0 1120x750x24' demo/picture.sh FILE.png
# Plays the demo for a few seconds with the HUD open, and saves a frame.
set -euo pipefail

picture=$(realpath "$1")
folder=$(mktemp -d)
trap 'kill "${demo-}" 2>/dev/null; rm -rf "$folder"' EXIT
go build -C "$(dirname "$0")" -o "$folder/demo" .
cd "$folder"

# At this key, Ebitengine saves the screen in the current folder.
EBITENGINE_SCREENSHOT_KEY=F12 ./demo -duration 2m 2>figures &
demo=$!

press() { xdotool keydown "$1" sleep 0.2 keyup "$1" sleep 0.2; }
# repeat presses a key until a command succeeds. It fails if the demo ends first.
repeat() {
	until "${@:2}" >/dev/null; do
		kill -0 "$demo"
		press "$1"
	done
}

repeat p grep -s '"entities":9' figures
press F3
sleep 12 # for the delay to settle and the graph to fill
xdotool mousedown 1 sleep 2
repeat F12 compgen -G 'screenshot_*.png'
sleep 1 # for the file to be written
mv "$(ls screenshot_*.png | head -1)" "$picture"
