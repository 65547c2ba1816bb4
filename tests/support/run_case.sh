#!/bin/sh
# usage: run_case.sh BUILD_DIR FILE FUNCTION [ARGUMENT]
# Runs one function of a test file in a scratch folder, on a simulated machine with no GPU, and
# with nothing in the environment that would steer GpuProbe. KEEP=1 keeps the folder.
# shellcheck disable=SC2034 # The variables are for the test files.
set -eu

for name in $(env | sed -nE 's/^((GPUPROBE_|CUDA|NVCC_|CTEST_|CMAKE_|PKG_CONFIG_|SLURM_|CONDA_|TORCH_|HIP|HSA_|ROCR_|ROCM_|ZE_|NCCL_)[A-Za-z0-9_]*)=.*/\1/p'); do
    unset "$name"
done
unset SOURCE_DATE_EPOCH SKBUILD SKBUILD_STATE CIBUILDWHEEL EBUILD_PHASE IN_NIX_SHELL RPM_BUILD_ROOT
unset DESTDIR MAKEFLAGS MAKELEVEL CC_FOR_BUILD CC CXX CFLAGS CXXFLAGS LDFLAGS
# CUDA images put the toolkit there, which would hide a missing -I or -L.
unset CPATH LIBRARY_PATH

SUPPORT=$(cd "$(dirname "$0")" && pwd)
SOURCE=${SUPPORT%/tests/support}
OWN_BUILD=$(cd "$1" && pwd)
# Sets TEST_CC, TEST_CFLAGS and the folder of the CMake that configured the tests.
# shellcheck source=/dev/null
. "$OWN_BUILD/tests/settings.sh"
TEST_TOOLS=${TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/gpuprobe-tools}
PREFIX=$OWN_BUILD/tests/prefix
SIMULATED_DRIVERS=$OWN_BUILD/tests/drivers

WORK=$(mktemp -d "${TMPDIR:-/tmp}/gpuprobe-test-XXXXXX")
WORK=$(cd "$WORK" && pwd -P)
chmod 755 "$WORK"
if [ -z "${KEEP:-}" ]; then
    trap 'chmod -R u+rwX "$WORK"; rm -rf "$WORK"' EXIT
else
    echo "keeping $WORK"
fi
DEMO=$WORK/demo
BUILD=$WORK/build

# Links, since the folder of a CMake may hold other compilers too.
mkdir "$WORK/bin"
ln -s "${TEST_CMAKE_FOLDER:-$CONFIGURED_CMAKE_FOLDER}/cmake" "${TEST_CMAKE_FOLDER:-$CONFIGURED_CMAKE_FOLDER}/ctest" "$WORK/bin"
export PATH="$WORK/bin:$PREFIX/bin:$PATH" LC_ALL=C

# shellcheck source=tests/support/checks.sh
. "$SUPPORT/checks.sh"
# shellcheck source=tests/support/machine.sh
. "$SUPPORT/machine.sh"
# shellcheck source=tests/support/projects.sh
. "$SUPPORT/projects.sh"
# shellcheck source=/dev/null
. "$2"
shift 2
cd "$WORK"
[ -z "${TEST_BUNDLE:-}" ] || write_bundle "$WORK/bundle"
# shellcheck disable=SC2119 # No directives: the plain machine.
machine
"$@"
[ ! -e "$WORK/has-failed" ]
