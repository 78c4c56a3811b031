#!/usr/bin/env bash
# Builds the last commit from a fresh clone, removes the clone, and tests the packages that it made. This is a whole
# build, so CI leaves it out. Run ./build.sh test first, for the Python packages.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
work=$(mktemp --directory)
trap 'rm -rf "$work"' EXIT

git clone --quiet "file://$root" "$work/a clone"
(cd "$work/a clone" && ./build.sh demo && ./build.sh package)
mv "$work/a clone/build/packages" "$work"
rm -rf "$work/a clone"
"$root/build/python/bin/python" "$root/test/runner/packages.py" --packages "$work/packages"
