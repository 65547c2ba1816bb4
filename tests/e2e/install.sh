# shellcheck shell=sh disable=SC2034 # DEMO is for support/projects.sh.
# Install time: GpuProbe's own, and that of a project that uses it.

export SHARES_CHECKS=1

files_in() { (cd "$1" && find . ! -type d | sort | xargs); }

installing_project() {
    toolkit 12.4
    export CUDACXX="$NVCC"
    printf 'gpuprobe_component(cuda DRIVER_ONLY)\ngpuprobe_component(big DRIVER_ONLY MIN_CC 9.0)
gpuprobe_generate()\ngpuprobe_install(%s)\n' "${1:-}" | project
}

install_to() {
    destination=$1
    shift
    succeeds cmake --install "$BUILD" --prefix "$destination" "$@"
}

header_is_found() {
    echo "#include <$2>" >use.c
    eval "succeeds \"\$TEST_CC\" -E use.c $(pkg_config "$1" --cflags "$3")"
}

test_manifest_and_moved_tree() {
    needs pkg-config
    machine 'host T4'
    installing_project 'COMPONENT gpu'
    configure
    install_to "$WORK/none" --component other
    absent none
    machine 'host H100'
    (umask 077 && install_to "$WORK/first place")
    same "$(files_in 'first place')" './include/demo_gpu.h ./lib/pkgconfig/demo-gpu.pc ./lib/pkgconfig/demo-with-cuda.pc'
    same "$(sort "$BUILD/install_manifest.txt")" "$(find "$WORK/first place" -type f -perm 644 | sort)"
    same "$(driver_calls load)" 0
    mv 'first place' moved
    same "$(pkg_config moved --variable=max_cc demo-gpu) $(pkg_config moved --modversion demo-with-cuda)" '75 1.2.3'
    header_is_found "$WORK/moved" demo_gpu.h demo-with-cuda
}

test_other_layouts() {
    needs pkg-config
    installing_project
    for libdir in lib64 lib/x86_64-linux-gnu "$WORK/absolute/lib"; do
        configure "-DCMAKE_INSTALL_LIBDIR=$libdir" -DCMAKE_INSTALL_INCLUDEDIR=headers/demo
        rm -rf stage
        DESTDIR=$WORK/stage install_to /opt/demo
        case $libdir in /*) folder=$libdir ;; *) folder=/opt/demo/$libdir ;; esac
        holds "$BUILD/install_manifest.txt" "$folder/pkgconfig/demo-gpu.pc"
        lacks "$BUILD/install_manifest.txt" stage
        header_is_found "$WORK/stage$folder/pkgconfig" demo_gpu.h demo-gpu
    done
    installing_project 'INCLUDE_DESTINATION inc PKGCONFIG_DESTINATION share/pc'
    configure
    install_to own
    same "$(files_in own)" './inc/demo_gpu.h ./share/pc/demo-gpu.pc'
}

test_a_component_that_is_now_off_is_not_installed() {
    machine 'host H100'
    installing_project
    configure
    install_to "$WORK/installed"
    exists installed/lib/pkgconfig/demo-with-big.pc
    configure -DDEMO_WITH_BIG=OFF
    install_to "$WORK/installed"
    absent installed/lib/pkgconfig/demo-with-big.pc
    holds installed/include/demo_gpu.h 'DEMO_HAVE_BIG 0'
}

test_reprobe_refreshes_only_the_machine() {
    machine 'host T4'
    installing_project REPROBE
    configure
    machine 'host H100'
    DESTDIR=$WORK/stage install_to /usr
    holds stage/usr/include/demo_gpu.h 'DEMO_GPU_MAX_CC 75'
    same "$(driver_calls load)" 0
    install_to "$WORK/installed"
    holds installed/include/demo_gpu.h 'DEMO_GPU_MAX_CC 90'
    holds installed/include/demo_gpu.h 'DEMO_HAVE_BIG 0'
}

test_reprobe_describes_only_a_machine_that_will_use_the_files() {
    installing_project REPROBE
    echo 'include(CPack)' >>"$DEMO/CMakeLists.txt"
    configure -DGPUPROBE_BUILD_FOR=portable
    machine 'host A100'
    (cd "$BUILD" && succeeds "$(dirname "$(readlink "$WORK/bin/cmake")")/cpack" -G TGZ)
    RPM_BUILD_ROOT=$WORK/rpm install_to "$WORK/rpm"
    GPUPROBE_BUILD_FOR=none install_to "$WORK/image"
    same "$(driver_calls load)" 0
    install_to "$WORK/installed"
    holds installed/include/demo_gpu.h 'DEMO_GPU_MAX_CC 80'
}

test_reprobe_warns_of_code_that_cannot_run() {
    needs_nvcc
    machine 'host T4'
    echo 'gpuprobe_component(cuda)
gpuprobe_install(REPROBE)' | project
    configure
    install_to "$WORK/installed"
    did_not_say Warning
    machine 'host H100'
    install_to "$WORK/installed"
    said Warning 'its code is for 75-real, which does not run on NVIDIA H100'
    holds installed/include/demo_gpu.h 'DEMO_HAVE_CUDA 1'
    machine 'host T4 cuda=11080'
    install_to "$WORK/installed"
    said Warning 'its driver is for CUDA 11.8'
}

test_same_files_on_any_machine() {
    for place in 'a:file notes' 'b c:host H100'; do
        machine "${place#*:}"
        DEMO=$WORK/source-${place%:*} BUILD=$WORK/build-${place%:*}
        installing_project 'REPROBE CMAKE_DESTINATION lib/cmake/demo'
        SOURCE_DATE_EPOCH=1 configure
        said 'SOURCE_DATE_EPOCH shows a package build, so it is portable'
        did_not_say Warning
        configure # As when Make runs it again from another shell.
        install_to "$WORK/installed-${place%:*}"
        same "$(driver_calls load)" 0
    done
    holds installed-a/include/demo_gpu.h 'DEMO_HAVE_BIG 1'
    diff -r installed-a 'installed-b c'
    diff -r build-a/gpuprobe-generated 'build-b c/gpuprobe-generated'
}

test_users_of_a_library_need_no_gpuprobe() {
    needs_nvcc
    machine 'host T4'
    source_file kernel.cu '__global__ void kernel() {}
extern "C" int launch() { kernel<<<1, 1>>>(); return 0; }'
    # shellcheck disable=SC2016 # For CMake.
    source_file demoConfig.cmake 'include("${CMAKE_CURRENT_LIST_DIR}/demoTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/demo-gpu.cmake")'
    project <<'END'
gpuprobe_component(cuda)
gpuprobe_component(big MIN_CC 9.0)
add_library(demo STATIC)
gpuprobe_target_component(demo cuda SOURCES kernel.cu)
gpuprobe_generate(TARGET demo)
gpuprobe_install(CMAKE_DESTINATION lib/cmake/demo)
install(TARGETS demo EXPORT demoTargets INCLUDES DESTINATION include)
install(EXPORT demoTargets NAMESPACE demo:: DESTINATION lib/cmake/demo)
install(FILES demoConfig.cmake DESTINATION lib/cmake/demo)
END
    configure
    build
    install_to "$WORK/installed"
    PREFIX=$WORK/installed DEMO=$WORK/user BUILD=$WORK/user-build
    source_file main.c '#include <demo_gpu.h>
int launch(void);
int main(void) { return launch() + DEMO_HAVE_BIG; }'
    echo 'add_executable(user main.c)
target_link_libraries(user demo::demo)' | project C 'find_package(demo REQUIRED COMPONENTS cuda OPTIONAL_COMPONENTS big)'
    configure -DCMAKE_DISABLE_FIND_PACKAGE_GpuProbe=ON
    variable_is DEMO_CUDA_ARCHITECTURES 75-real
    build
    succeeds "$BUILD/user"
    : | project C 'find_package(demo REQUIRED COMPONENTS big)'
    configure_fails
    said 'without its component big'
}

own_install() { succeeds cmake --install "$OWN_BUILD" --component Machine --prefix "$@"; }

test_own_install_describes_the_machine() {
    machine 'host A100'
    DESTDIR=$WORK/stage own_install /usr
    GPUPROBE_BUILD_FOR=portable own_install "$WORK/portable"
    for tree in stage/usr portable; do
        holds $tree/include/gpuprobe_gpu.h 'GPUPROBE_GPU_STATUS "not-probed"'
        same "$(find $tree -name '*-with-*')" ''
    done
    same "$(driver_calls load)" 0
    own_install "$WORK/installed"
    holds "$(find installed -name gpuprobe-with-cuda.pc)" architectures=80-real
    machine
    own_install "$WORK/installed"
    holds installed/include/gpuprobe_gpu.h 'GPUPROBE_GPU_STATUS "no-gpu"'
    same "$(find installed -name '*-with-*')" ''
}

test_own_install_in_a_package_build() {
    machine 'host A100'
    for sign in SOURCE_DATE_EPOCH SKBUILD CONDA_BUILD; do
        succeeds env "$sign=1" cmake --install "$OWN_BUILD" --component Machine --prefix "$WORK/$sign"
        said "$sign shows a package build"
        holds $sign/include/gpuprobe_gpu.h 'GPUPROBE_GPU_STATUS "not-probed"'
    done
    same "$(driver_calls load)" 0
    CONDA_BUILD=1 GPUPROBE_BUILD_FOR=native own_install "$WORK/chosen"
    holds chosen/include/gpuprobe_gpu.h 'GPUPROBE_GPU_MAX_CC 80'

    OWN_BUILD=$WORK/own
    SOURCE_DATE_EPOCH=1 succeeds cmake -S "$SOURCE" -B own -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Debug
    succeeds cmake --build own --target gpuprobe_cli
    own_install "$WORK/wheel"
    holds wheel/include/gpuprobe_gpu.h 'GPUPROBE_GPU_STATUS "not-probed"'
    succeeds cmake own -DGPUPROBE_BUILD_FOR=native
    CONDA_BUILD=1 own_install "$WORK/wheel"
    holds wheel/include/gpuprobe_gpu.h 'GPUPROBE_GPU_MAX_CC 80'
}

test_own_tree_can_be_moved() {
    needs pkg-config
    cp -RL "$PREFIX" 'moved tree'
    PREFIX="$WORK/moved tree"
    machine 'host T4'
    echo 'gpuprobe_detect()
get_target_property(SEEN_INCLUDE GpuProbe::gpuprobe INTERFACE_INCLUDE_DIRECTORIES)' | project
    configure
    variable_is GPUPROBE_MAX_CC 75
    variable_is SEEN_INCLUDE "$PREFIX/include"
    succeeds pkg_config "$PREFIX" --validate gpuprobe
    header_is_found "$PREFIX" gpuprobe.h gpuprobe
    header_is_found "$PREFIX" gpuprobe_gpu.h gpuprobe-gpu
}

test_own_install_with_absolute_folders() {
    needs ninja pkg-config
    succeeds cmake -S "$SOURCE" -B own -G 'Ninja Multi-Config' -DBUILD_TESTING=OFF -DGPUPROBE_BUILD_FOR=none \
        "-DCMAKE_INSTALL_PREFIX=$WORK/out.d" "-DCMAKE_INSTALL_LIBDIR=$WORK/libs/lib" \
        "-DCMAKE_INSTALL_INCLUDEDIR=$WORK/dev/include"
    succeeds cmake --build own --config Debug
    machine 'host T4'
    succeeds cmake --install own --config Debug
    same "$(driver_calls load)" 0
    same "$(sort own/install_manifest.txt)" "$(find "$WORK/out.d" "$WORK/libs" "$WORK/dev" ! -type d | sort)"
    header_is_found "$WORK/libs" gpuprobe.h gpuprobe
    header_is_found "$WORK/libs" gpuprobe_gpu.h gpuprobe-gpu
    PREFIX=$WORK/libs
    echo 'gpuprobe_detect()' | project
    configure
    variable_is GPUPROBE_MAX_CC 75
    holds "$BUILD/CMakeCache.txt" "GpuProbe_DIR:PATH=$PREFIX/"
}

test_the_program_works_alone() {
    machine 'host T4'
    cp "$PREFIX/bin/gpuprobe" alone
    succeeds ./alone generate --name my-lib --output-dir .
    holds my_lib_gpu.h 'MY_LIB_GPU_MAX_CC 75'
    holds my-lib-gpu.pc max_cc=75
}

test_messages_and_absolute_folders_are_as_cmakes_own() {
    project <<'END'
install(FILES CMakeLists.txt DESTINATION "${PLAIN}")
gpuprobe_install(INCLUDE_DESTINATION "${OURS}")
install(CODE [[cmake_policy(GET CMP0118 policy)
message(STATUS "policy: '${policy}'")]])
END
    # What a first and a second install say about a file.
    lines_of_two_installs() {
        rm -rf prefix
        for _ in 1 2; do cmake --install "$BUILD" --prefix "$WORK/prefix"; done | grep "$1" | cut -d: -f1 | xargs
    }
    for kind in ALWAYS LAZY NEVER; do
        configure -DPLAIN=share -DOURS=include -DCMAKE_INSTALL_MESSAGE=$kind
        same "$(lines_of_two_installs demo_gpu.h)" "$(lines_of_two_installs CMakeLists.txt)" $kind
    done
    install_to prefix
    said "policy: ''"
    configure "-DOURS=$WORK/absolute"
    exits 1 cmake -DCMAKE_INSTALL_PREFIX=prefix -DCMAKE_ERROR_ON_ABSOLUTE_INSTALL_DESTINATION=1 \
        -P "$BUILD/cmake_install.cmake"
    said 'ABSOLUTE path INSTALL DESTINATION forbidden'
    absent absolute
}
