#!/usr/bin/env bash
# Fails if the compiler fuses a product with a sum in the sampler, for arm64. That
# rounds differently, and an exact rewind must not depend on the processor.
set -euo pipefail

binary=$(mktemp)
trap 'rm -f "$binary"' EXIT
GOARCH=arm64 GOOS=linux go test -c -o "$binary" ./netserver
code=$(go tool objdump -s 'internal/motion\.' "$binary")
grep -q FMULD <<<"$code" || { echo "The sampler's code was not found." >&2; exit 1; }
if fused=$(grep -E 'FN?M(ADD|SUB)' <<<"$code"); then
	printf 'These products need an explicit conversion, as by motion.times:\n%s\n' "$fused" >&2
	exit 1
fi
echo "The sampler's arithmetic is the same on arm64."
