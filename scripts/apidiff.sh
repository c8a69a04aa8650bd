#!/usr/bin/env bash
# Usage: apidiff.sh PATH-OF-APIDIFF
# Fails if the module breaks the API recorded in api/. apidiff itself exits 0 on a break.
set -euo pipefail

# What the two Playback methods return is for the library alone, and may change. They must stay.
results='^- \./netclient\.\(\*(Client|Stream\[S\])\)\.Playback: changed from func\(\) [^ ]+ to func\(\) [^ ]+$'
client_result='^- [^ ]*internal/timeline\.Playback\.[A-Za-z]+: '

changes=$("$1" -m -incompatible api/netlerp.export "$(go list -m)" 2> >(grep -v '^Ignoring internal package' >&2))
breaks=$(grep -vE -e "$results" -e "$client_result" <<<"$changes" || true)
if [ -n "$breaks" ]; then
	printf 'These changes break the released API:\n%s\n' "$breaks" >&2
	exit 1
fi
echo "The API is compatible with api/netlerp.export."
