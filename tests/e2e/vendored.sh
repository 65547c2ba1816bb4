# shellcheck shell=sh
# A copy of GpuProbe inside another project, and cross builds: both compile the probe.

copy_gpuprobe() {
    COPY="$WORK/third party/gpuprobe"
    mkdir -p "$COPY"
    cp -R "$SOURCE/CMakeLists.txt" "$SOURCE/cmake" "$SOURCE/probe" "$SOURCE/templates" "$COPY"
}

test_adds_nothing_to_its_host() {
    needs c++
    machine 'host A100'
    copy_gpuprobe
    DEMO="$WORK/my project" BUILD="$WORK/my build"
    project CXX "enable_testing()
cmake_policy(SET CMP0115 OLD)
add_subdirectory([[$COPY]] gpuprobe)" <<'END'
gpuprobe_detect()
cmake_policy(GET CMP0115 SEEN_POLICY)
get_property(SEEN_LANGUAGES GLOBAL PROPERTY ENABLED_LANGUAGES)
add_executable(demo main.cpp)
target_link_libraries(demo PRIVATE GpuProbe::gpuprobe)
target_compile_features(demo PRIVATE cxx_std_17)
END
    source_file main.cpp '#include <gpuprobe.h>
int main() { return gpuprobe_can_run("80") != 1; }'
    configure -DCMAKE_CXX_STANDARD=17 '-DCMAKE_CXX_FLAGS=-Werror -Wall -Wpadded -Wold-style-cast'
    variable_is GPUPROBE_MAX_CC 80
    variable_is SEEN_POLICY OLD
    variable_is SEEN_LANGUAGES CXX
    lacks "$BUILD/CMakeCache.txt" BUILD_TESTING
    same "$(grep ^CMAKE_BUILD_TYPE: "$BUILD/CMakeCache.txt")" CMAKE_BUILD_TYPE:STRING=
    build
    succeeds "$BUILD/demo"
    succeeds cmake --install "$BUILD" --prefix "$WORK/installed"
    absent "$WORK/installed"
    succeeds ctest --test-dir "$BUILD" -N
    said 'Total Tests: 0'
}

test_plain_include_with_hostile_flags() {
    machine 'host T4'
    copy_gpuprobe
    echo 'gpuprobe_detect()' | project C "set(CMAKE_C_FLAGS \"-std=c89 -Werror -fsanitize=address -static\")
include([[$COPY/cmake/GpuProbe.cmake]])"
    configure
    variable_is GPUPROBE_MAX_CC 75
    program=$BUILD/CMakeFiles/GpuProbe/host/gpuprobe
    before=$(ls -i "$program")
    configure
    same "$(ls -i "$program")" "$before"
    echo '#error broken on purpose' >>"$COPY/probe/program.c"
    echo 'gpuprobe_component(cuda)' >>"$DEMO/CMakeLists.txt"
    configure
    said 'the probe could not be built' 'broken on purpose' 'cuda is OFF: not-probed'
    configure_fails -DDEMO_WITH_CUDA=ON
}

test_an_install_finds_a_gpu_that_the_configure_did_not() {
    machine
    echo 'gpuprobe_install(REPROBE)' | project C "include([[$SOURCE/cmake/GpuProbe.cmake]])"
    configure
    machine 'host T4'
    succeeds cmake --install "$BUILD" --prefix installed
    holds installed/include/demo_gpu.h 'DEMO_GPU_MAX_CC 75'
}

test_project_without_languages() {
    needs cc
    machine 'host T4'
    echo 'gpuprobe_generate()' | project NONE "include([[$SOURCE/cmake/GpuProbe.cmake]])"
    configure
    variable_is GPUPROBE_MAX_CC 75
}

cross_configure() { configure -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 "$@"; }

test_cross_build_leaves_the_host_alone() {
    machine 'host H100'
    toolkit 12.4
    printf '#!/bin/sh\ntouch %s/used\nexec %s "$@"\n' "$WORK" "$TEST_CC" >host-cc
    chmod +x host-cc
    echo 'gpuprobe_component(cuda DRIVER_ONLY)
gpuprobe_generate()
gpuprobe_install(REPROBE)' | project C "include([[$SOURCE/cmake/GpuProbe.cmake]])"
    CC_FOR_BUILD=$WORK/host-cc CUDACXX=$NVCC cross_configure
    exists used
    variable_is GPUPROBE_STATUS not-probed
    variable_is DEMO_HAVE_CUDA 0
    CUDACXX=$NVCC cross_configure -DGPUPROBE_BUILD_FOR=native-or-portable
    variable_is DEMO_HAVE_CUDA 1
    succeeds cmake --install "$BUILD" --prefix "$WORK/installed"
    same "$(driver_calls load)" 0
}

test_cross_build_asks_through_the_emulator() {
    machine 'libcuda ORIN'
    printf '#!/bin/sh\nGPUPROBE_SYSROOT=%s exec "$@"\n' "$GPUPROBE_SYSROOT" >emulator
    chmod +x emulator
    machine 'host H100'
    echo 'gpuprobe_detect()' | project
    cross_configure "-DCMAKE_CROSSCOMPILING_EMULATOR=$WORK/emulator"
    variable_is GPUPROBE_MAX_CC 87
    same "$(driver_calls load)" 0
}

test_install_from_a_source_archive() {
    needs gzip
    checkout="$WORK/build/c++ 1.0"
    copy_release "$checkout"
    (cd "$checkout" && find . -type f | sort) >released
    mkdir -p "$checkout/.git" "$checkout/build/old" "$checkout/build-meson"
    touch "$checkout/.git/HEAD" "$checkout/build/old/stale" "$checkout/build-meson/stale"
    succeeds cmake -S "$checkout" -B "$checkout/out" -DBUILD_TESTING=OFF
    succeeds cmake --build "$checkout/out" --target package_source
    name=$(gpuprobe --version | tr ' ' -)
    tar -xzf "$checkout/out/$name.tar.gz"
    rm -r build
    (cd "$name" && find . -type f | sort) | diff released -

    machine 'host T4'
    PREFIX=$WORK/installed
    succeeds cmake -S "$name" -B own -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Debug "-DCMAKE_INSTALL_PREFIX=$PREFIX"
    succeeds cmake --build own --target install package
    cmp "$SOURCE/LICENSE" installed/share/licenses/gpuprobe/LICENSE
    succeeds tar -tzf "own/$name-Linux.tar.gz"
    said bin/gpuprobe include/gpuprobe.h
    did_not_say gpuprobe_gpu.h
    rm -r "$name" own
    echo 'gpuprobe_generate()' | project
    configure
    variable_is GPUPROBE_MAX_CC 75
    holds "$BUILD/CMakeCache.txt" "GpuProbe_DIR:PATH=$PREFIX/"
}

# Inside a function, as CPM.cmake calls it, so that nothing may depend on the caller's variables.
test_fetch_content_from_an_archive() {
    machine 'host T4'
    copy_release upstream
    tar -czf gpuprobe.tar.gz upstream
    digest=$(sha256sum gpuprobe.tar.gz | cut -c 1-64)
    lines=$(manual_snippet docs/bundle.md cmake FetchContent_Declare |
        sed "s|<archive>|file://$WORK/gpuprobe.tar.gz|; s|<digest>|$digest|")
    hide_installed_gpuprobe
    echo 'gpuprobe_generate()' | project C "function(download)
$lines
endfunction()
download()"
    configure
    variable_is GPUPROBE_MAX_CC 75
}

test_fetch_content_from_git() {
    needs git
    copy_release upstream
    (cd upstream && git init -q && git add . && git -c user.name=Test -c user.email=test@example.org commit -qm Release &&
        git tag release)
    machine 'host T4'
    project C "include(FetchContent)
FetchContent_Declare(GpuProbe GIT_REPOSITORY [[file://$WORK/upstream]] GIT_TAG release)
FetchContent_MakeAvailable(GpuProbe)" <<'END'
gpuprobe_generate()
gpuprobe_install()
add_custom_target(ask ALL GpuProbe::cli get max_cc > answer)
END
    configure
    build
    holds "$BUILD/answer" 75
    succeeds cmake --install "$BUILD" --prefix "$WORK/installed"
    same "$(cd installed && find . -type f | sort | xargs)" './include/demo_gpu.h ./lib/pkgconfig/demo-gpu.pc'
}
