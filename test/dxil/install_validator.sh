#!/usr/bin/env bash
# Installs Microsoft's DXIL validator in build/dxil, with Wine to run it: about 1.5 GB in all.
# test/runner/dxil_validator.py uses it.
set -euo pipefail
# shellcheck source=build.sh
source "$(dirname "$0")/../../build.sh"

readonly home=$PWD/build/dxil
# Microsoft publishes no validator for Linux in a package registry, but this Windows wheel of its own has release 1.8.2502.
readonly wheel="onnxruntime-ep-webgpu==0.4.0"
readonly wheel_hash=7db646669d1a2390551da675115ea125e68cb3d4d2c3a2d6e463372bf8d6ea87

install_packages wine wine64 gcc-mingw-w64-x86-64-win32 unzip python3-pip
mkdir -p "$home"
if [[ ! -f $home/dxil.dll ]]; then
  echo "$wheel --hash=sha256:$wheel_hash" >"$home/requirements.txt"
  python3 -m pip download --quiet --disable-pip-version-check --no-deps --require-hashes --only-binary=:all: \
    --platform=win_amd64 --python-version=3.12 --dest "$home" -r "$home/requirements.txt" ||
    fail "could not download $wheel"
  unzip -oqj "$home"/*.whl '*/dxil.dll' -d "$home"
  rm "$home"/*.whl
fi
x86_64-w64-mingw32-gcc -O2 -Wall -Wextra -Werror test/dxil/validator.c -o "$home/validator.exe"
