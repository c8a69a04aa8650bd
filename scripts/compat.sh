#!/usr/bin/env bash
# Usage: compat.sh RELEASE [GO TEST ARGUMENT...]
# Runs a release's external tests, Examples, commands and manual programs against this checkout's
# library. RELEASE is a commit, and compat/RELEASE.skip names the tests that are left out.
set -euo pipefail
release=${1:?name the commit of a release}
shift
cd "$(dirname "$0")/.."
project=$PWD
module=github.com/netlerp/netlerp
skips=$project/compat/$release.skip
library=(components netclient netserver online systems transport wire)

fail() { echo "compat: $*" >&2; exit 1; }

[ -f "$skips" ] || fail "$release is not a release: there is no compat/$release.skip"
git cat-file -e "$release^{commit}" 2>/dev/null ||
	fail "this clone lacks the commit $release: run 'git fetch --unshallow', or clone with full history"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git archive "$release" | tar -x -C "$work"
cd "$work"

# Switch off the release's library, and the tests that see it from inside. The files stay,
# because the manual links to them.
{
	find assets systems/hud/internal -name '*.go'
	find internal "${library[@]}" -path '*internal/*' -name '*_test.go'
	find "${library[@]}" -name '*.go' -not -path '*/testdata/*' -not -path '*/internal/*' \
		-exec grep -LE '^package [a-z]+_test$' {} +
} | sort -u | xargs perl -0777 -pi -e 's{^//go:build .*\n}{}m; s{\A}{//go:build ignore\n\n}'

# What is left is a user's own code, in a module of another name with its own internal packages.
find . -name '*.go' -exec perl -pi -e "s{\"\Q$module\E/((?:[a-z]+/)*internal/)}{\"release/\$1}" {} +
go mod edit -module release
go work init . "$project"

skip=
while read -r name reason; do
	case $name in '' | '#'*) continue ;; esac
	[[ $reason =~ ^(corrected|pinned|conflict):\ . ]] ||
		fail "compat/$release.skip: $name needs a reason that begins 'corrected:', 'pinned:' or 'conflict:'"
	grep -rqF --include='*_test.go' "func $name(" . || fail "compat/$release.skip: $release has no $name"
	skip+=${skip:+|}$name
done <"$skips"

screen=()
if [ "$(uname)" = Linux ] && [ -z "${DISPLAY:-}" ]; then screen=(xvfb-run -a); fi
echo "The tests of release $release, against this checkout:"
# A released test cannot be mended, so its random cases are the same in every run.
RAPID_SEED=${RAPID_SEED:-1} ${screen[@]+"${screen[@]}"} go test -skip "^($skip)\$" "${@:-./...}" |
	{ grep -v --line-buffered '\[no test files\]$' || true; }
