#!/usr/bin/env bash
# Builds the last commit in fresh clones: kzig1 with g++, which must pass the behaviour suite; the packages, which
# are tested once their clone is gone; and the Python package, by pip from a git URL. CI has no time for that.
# Run ./build.sh test first, for the Python packages.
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

cd "$work"
python3 -m venv environment
environment/bin/pip install --quiet "git+file://$root"
cp "$root/doc/examples/saxpy.zig" .
environment/bin/kzig version
environment/bin/python -c '
import kzig, numpy
y = numpy.zeros(4, "float32")
kzig.Device("sim").compile("saxpy.zig").ramp.over(4)(2.5, 1, y)
assert y.tolist() == [1, 3.5, 6, 8.5], y'
