#!/usr/bin/env bash
# Usage: bench.sh PACKAGE...
# Prints each benchmark's best run. The rounds take turns, so that a machine
# whose speed drifts gives every benchmark the same chances. There are 20 of
# them, or as many as start within BENCH_SECONDS.
set -euo pipefail

built=$(mktemp -d)
trap 'rm -rf "$built"' EXIT

folders=()
while read -r folder; do
	grep -qs '^func Benchmark' "$folder"/*_test.go || continue
	go test -C "$folder" -c -o "$built/${#folders[@]}"
	folders+=("$folder")
done < <(go list -f '{{.Dir}}' "$@")
[ ${#folders[@]} -gt 0 ] || { echo "No benchmarks in: $*" >&2; exit 1; }

SECONDS=0
for ((round = 0; round < 20 && SECONDS < ${BENCH_SECONDS:-180}; round++)); do
	for i in "${!folders[@]}"; do
		(cd "${folders[i]}" && "$built/$i" -test.run '^$' -test.bench . -test.benchtime 50ms) || exit
	done
done | awk '
	/^pkg:/ { pkg = $0; rounds[pkg]++; next }
	/^Benchmark/ && $4 == "ns/op" {
		key = pkg " " $1
		if (!(key in best)) { order[++n] = key; from[key] = pkg }
		if (!(key in best) || $3 < best[key]) { best[key] = $3; line[key] = $0 }
		next
	}
	!/^PASS/ && !seen[$0]++
	END {
		for (i = 1; i <= n; i++) {
			key = order[i]
			if (from[key] != from[order[i - 1]]) print "\n" from[key] ", best of " rounds[from[key]]
			print line[key]
		}
	}
'
