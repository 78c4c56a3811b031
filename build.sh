#!/usr/bin/env bash
# Usage: ./build.sh [demo|test|sanitize|races|package|gpu-kit|stage1]
#   (nothing)  build build/kzig, and the libraries and tools in build/lib
#   demo       build, then run the README's program, on a GPU or else the simulator
#   test       build, then run every test
#   sanitize   build in build/sanitize with ASan and UBSan, then run the tests with that
#   races      build libkzig in build/races with TSan, then compile and launch from two threads
#   package    build, then make a .tar.gz, a .deb and a wheel in build/packages
#   gpu-kit    build, then pack build/kzig-gpu-kit.tar.gz, which tests and times kzig on a machine with a GPU
#   stage1     build only build/kzig1, the bootstrap compiler, which needs no LLVM
# Missing Debian packages are installed first. Set KZIG_ZIG_LIB to Zig 0.17.0's lib folder to fetch no copy of it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

readonly stage1_packages=(
  cmake ninja-build g++ libfmt-dev libgmp-dev libmpfr-dev libboost-context-dev libxxhash-dev python3-pip
)
readonly build_packages=(
  "${stage1_packages[@]}" clang-22 lld-22 llvm-22-dev liblld-22-dev zlib1g-dev libzstd-dev
  libvulkan-dev opencl-c-headers spirv-headers spirv-tools nlohmann-json3-dev libmd4c-dev python3-dev valgrind
)
readonly packaging_packages=(dpkg-dev file)
readonly kit_packages=(libvulkan1 libegl1 libxext6)
readonly test_packages=(
  catch2 python3-venv ocl-icd-opencl-dev qemu-user git make pkgconf groff-base zsh fish chromium libclang-rt-22-dev
  gcc-mingw-w64-x86-64-win32 node-typescript
)
readonly suites=(
  cases cli library drivers behavior c_abi maths kernels mutants workarounds spirv bound random_kernels fuzz_sema reference web
)
# Python cannot load a library that was built with the sanitizers, and the rest need the packages.
readonly release_suites=(python_package packages tutorial gpu_kit)

folder=build
cmake_flags=(-DKZIG_WITH_LLVM=ON -DKZIG_ORDER_FUNCTIONS=ON)

fail() {
  echo "build.sh: $*" >&2
  exit 1
}

# Prints a command, then runs it.
show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. The build needs what Debian calls: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  if ! "${as_root[@]}" apt-get update -qq ||
    ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"; then
    fail "could not install these packages; install them and try again: ${missing[*]}"
  fi
}

# Installs a requirements file into build/python.
install_python_packages() {
  [[ -x build/python/bin/pip ]] || python3 -m venv build/python
  build/python/bin/pip install --quiet --disable-pip-version-check -r "$1" ||
    fail "could not install the Python packages of $1"
}

# The CPU drivers that run SPIR-V in the tests. They need different versions of a library, so each has its own folder.
install_drivers() {
  if ! command -v micromamba >/dev/null; then
    echo "Without micromamba there is no PoCL that takes SPIR-V, and only Debian's older lavapipe."
    install_packages mesa-vulkan-drivers
    return
  fi
  local create=(micromamba create --yes --quiet --channel conda-forge --prefix)
  [[ -d build/drivers/lavapipe/share/vulkan ]] || "${create[@]}" "$PWD/build/drivers/lavapipe" mesa-lavapipe spirv-tools
  [[ -d build/drivers/pocl/etc/OpenCL ]] || "${create[@]}" "$PWD/build/drivers/pocl" pocl-cpu=7.1
}

# NVIDIA's assembler, from NVIDIA's Python package. The tests that use it fail without it.
install_ptxas() {
  PATH+=:$PWD/build/python/bin
  command -v ptxas >/dev/null && return
  build/python/bin/pip install --quiet --disable-pip-version-check --no-deps nvidia-cuda-nvcc==13.0.88 ||
    fail "could not install ptxas, from the Python package nvidia-cuda-nvcc"
  ln -sf "$PWD"/build/python/lib/python*/site-packages/nvidia/cu13/bin/ptxas build/python/bin/ptxas
}

install_for_tests() {
  install_packages "${build_packages[@]}" "${test_packages[@]}" "$@"
  install_python_packages test/requirements.txt
  install_ptxas
  install_drivers
}

build() {
  cmake -S . -B "$folder" -G Ninja -DCMAKE_BUILD_TYPE=Release "${cmake_flags[@]}" \
    ${KZIG_ZIG_LIB:+"-DKZIG_ZIG_LIB=$KZIG_ZIG_LIB"}
  cmake --build "$folder" --parallel "$(nproc)" --target "$@"
}

package() {
  rm -rf build/packages
  build package kzig_combined
  rm -r build/packages/_CPack_Packages
  python3 src/packaging/wheel_backend.py build
}

gpu_kit() {
  python3 test/kit/pack.py build
}

demo() {
  show cat doc/examples/ramp.zig
  show build/kzig run doc/examples/ramp.zig
}

# Runs the unit tests and each suite named, even if one fails.
run_tests() {
  local suite failed=()
  show ctest --test-dir "$folder" --output-on-failure --parallel "$(nproc)" || failed+=(unit)
  for suite in "$@"; do
    show build/python/bin/python "test/runner/$suite.py" --kzig "$folder/kzig" || failed+=("$suite")
  done
  ((${#failed[@]} == 0)) || fail "failed: ${failed[*]}"
}

sanitize() {
  # A Zig program cannot hold or load code with the sanitizers, so it gets the plain runtime and libkzig.
  build kzig libraries tools
  install -D build/lib/kzig/runtime.o build/sanitize/lib/kzig/runtime.o
  install -D -t build/sanitize/lib/kzig/tools build/lib/kzig/tools/*
  PATH+=:$PWD/build
  folder=build/sanitize
  cmake_flags=("-DCMAKE_CXX_FLAGS_RELEASE=-O1 -g1 -DNDEBUG -fsanitize=address,undefined -fno-sanitize-recover=all")
  # A report aborts, since tests take the exit status 1 for a compile error. The command line leaves its memory to the system, and
  # LLVM's allocators would be poisoned only in the part of LLVM that is compiled from its headers.
  export ASAN_OPTIONS=abort_on_error=1:detect_leaks=0:allow_user_poisoning=0
  # ASan's own stacks for this check would not survive a switch of fibers.
  ASAN_OPTIONS+=:detect_stack_use_after_return=0
  export UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1
  build kzig kzig1 unit_tests
  run_tests "${suites[@]}"
}

races() {
  folder=build/races
  cmake_flags=("-DCMAKE_CXX_FLAGS_RELEASE=-O1 -g1 -DNDEBUG -fsanitize=thread")
  build library_stress
  show env LD_LIBRARY_PATH=$folder/lib $folder/test/library/library_stress 120 1000
}

main() {
  case "$*" in
    "")
      install_packages "${build_packages[@]}"
      build kzig libraries tools
      ;;
    demo)
      main
      demo
      ;;
    test)
      install_for_tests "${packaging_packages[@]}" "${kit_packages[@]}"
      build kzig kzig1 unit_tests
      package
      gpu_kit
      run_tests "${suites[@]}" "${release_suites[@]}"
      ;;
    sanitize)
      install_for_tests
      sanitize
      ;;
    races)
      install_for_tests
      races
      ;;
    package)
      install_packages "${build_packages[@]}" "${packaging_packages[@]}"
      package
      ;;
    gpu-kit)
      install_packages "${build_packages[@]}" "${kit_packages[@]}"
      build kzig libraries kzig_combined
      gpu_kit
      ;;
    stage1)
      install_packages "${stage1_packages[@]}"
      cmake_flags=(-DKZIG_WITH_LLVM=OFF)
      build kzig1
      ;;
    -h | --help) sed -n '2,/^set /s/^# //p' build.sh ;;
    *) fail "unknown argument '$*'; usage: ./build.sh [demo|test|sanitize|races|package|gpu-kit|stage1]" ;;
  esac
}

# .ci/run sources this file for its functions.
if [[ ${BASH_SOURCE[0]} == "$0" ]]; then main "$@"; fi
