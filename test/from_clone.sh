#!/usr/bin/env bash
# Builds the last commit in fresh clones: kzig1 with g++, which must pass the behaviour suite; and the packages, which
# are tested once their clone is gone. CI has no time for that. Run ./build.sh test first, for the Python packages.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
work=$(mktemp --directory)
trap 'rm -rf "$work"' EXIT

git clone --quiet "file://$root" "$work/bootstrap"
(cd "$work/bootstrap" && CXX=g++ ./build.sh stage1 && build/kzig1 test test/behavior/all.zig)

git clone --quiet "file://$root" "$work/a clone"
(cd "$work/a clone" && ./build.sh demo && ./build.sh package)
mv "$work/a clone/build/packages" "$work"
rm -rf "$work/a clone"
"$root/build/python/bin/python" "$root/test/runner/packages.py" --packages "$work/packages"
