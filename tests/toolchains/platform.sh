# shellcheck shell=sh
# GpuProbe and the simulated driver, built for another platform. For e2e/platform_*.sh.

TOOLCHAINS=$SOURCE/tests/toolchains
PLATFORMS=$OWN_BUILD/tests/platforms
STRICT_FLAGS='-Wall -Wextra -Wconversion -Werror'

# platform NAME COMPILER: builds with NAME.cmake and installs in TARGET_PREFIX. From here on,
# machines get that platform's simulated driver. The cases share one build, and take turns at it.
platform() {
    needs "$2" flock
    TARGET_CC=$2
    TARGET_PREFIX=$WORK/$1
    target_build=$PLATFORMS/$1-$(cmake --version | sed -n 's/^cmake version //p')
    mkdir -p "$PLATFORMS"
    (
        flock 9
        succeeds cmake -S "$SOURCE" -B "$target_build" "-DCMAKE_TOOLCHAIN_FILE=$TOOLCHAINS/$1.cmake" \
            "-DCMAKE_C_FLAGS=$STRICT_FLAGS" -DCMAKE_C_FLAGS_RELEASE=-O0 -DCMAKE_INSTALL_LIBDIR=lib \
            -DBUILD_TESTING=OFF
        succeeds cmake --build "$target_build"
        succeeds cmake --install "$target_build" --prefix "$TARGET_PREFIX"
    ) 9>"$target_build.lock"
    SIMULATED_DRIVERS=$WORK/drivers
    mkdir "$SIMULATED_DRIVERS"
    succeeds "$TARGET_CC" -shared -fPIC -o "$SIMULATED_DRIVERS/current.so" "$SUPPORT/simulated_driver.c"
}

# reports STATUS COMMAND...: the command prints a JSON report with that status.
reports() {
    wanted_status=$1
    shift
    succeeds "$@" --json
    read_json
    json_is status "$wanted_status"
}
