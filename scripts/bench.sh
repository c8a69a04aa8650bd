#!/usr/bin/env bash
# Usage: bench.sh PACKAGE...
# Prints each benchmark's best run. The rounds take turns, so that a machine
# whose speed drifts gives every benchmark the same chances.
set -euo pipefail

for _ in {1..20}; do
	go test -run '^$' -bench . -benchtime 50ms "$@" || exit
done | awk '
	/^Benchmark/ {
		if (!($1 in best)) order[++n] = $1
		if (!($1 in best) || $3 < best[$1]) { best[$1] = $3; line[$1] = $0 }
		next
	}
	!/^(PASS|ok|pkg:)/ && !seen[$0]++
	END { for (i = 1; i <= n; i++) print line[order[i]] }
'
