# shellcheck shell=sh disable=SC2034 # DEMO, BUILD and PREFIX are for support/projects.sh.
# The five files that a project carries. Under TEST_BUNDLE=1 the other cases use them too.

# bundled_project <<EOF: a project that carries the bundle.
bundled_project() {
    write_bundle "$DEMO/gpuprobe"
    project C 'include(gpuprobe/GpuProbe.cmake)'
}

test_five_files_give_the_program_and_the_library() {
    write_bundle 'a [b]; c'
    mv 'a [b]; c' five
    same "$(cd five && echo *)" 'GpuProbe.cmake LICENSE gpuprobe.c gpuprobe.h gpuprobe.m4'
    cmp five/LICENSE "$SOURCE/LICENSE"
    write_bundle again
    diff -r five again
    ! grep -rF "$SOURCE" five || fail 'the bundle holds a path of its maker'

    mv five/gpuprobe.c . # It needs no other file.
    set -- -std=c99 -Wall -Wextra -Wconversion -Wpedantic -Werror
    succeeds "$TEST_CC" "$@" gpuprobe.c -o bundled -ldl -pthread
    machine 'host H100 T4'
    succeeds ./bundled generate --name demo --output-dir from-bundle
    succeeds gpuprobe generate --name demo --output-dir from-install
    holds from-bundle/demo_gpu.h 'DEMO_GPU_MAX_CC 90'
    diff -r from-bundle from-install

    succeeds "$TEST_CC" "$@" -DGPUPROBE_AS_LIBRARY -c gpuprobe.c
    succeeds nm -g --defined-only gpuprobe.o
    said gpuprobe_can_run
    same "$(grep -v ' gpuprobe_' out)" '' 'foreign symbols'
    echo '#include <gpuprobe.h>
int main(void) { return gpuprobe_can_run("75-real"); }' >user.c
    succeeds "$TEST_CC" -Ifive user.c gpuprobe.o -o user -ldl -pthread
    exits 1 ./user
    machine 'host A100'
    exits 0 ./user
}

# Headers that one platform reads under an #if must still reach the other.
test_compiles_for_windows() {
    needs x86_64-w64-mingw32-gcc
    write_bundle five
    succeeds x86_64-w64-mingw32-gcc -Wall -Wextra -Werror five/gpuprobe.c -o gpuprobe.exe
    succeeds x86_64-w64-mingw32-gcc -Wall -Wextra -Werror -DGPUPROBE_AS_LIBRARY -shared five/gpuprobe.c -o gpuprobe.dll
}

test_refuses_bad_usage_and_spares_foreign_files() {
    exits 1 cmake -P "$SOURCE/cmake/bundle.cmake"
    said usage
    exits 1 cmake -P "$SOURCE/cmake/bundle.cmake" one two
    absent two
    mkdir theirs
    echo 'MIT License' >theirs/LICENSE
    exits 1 cmake -P "$SOURCE/cmake/bundle.cmake" theirs
    said 'a folder of its own'
    same "$(ls theirs) $(cat theirs/LICENSE)" 'LICENSE MIT License'
    write_bundle ours
    echo stale >>ours/gpuprobe.c
    write_bundle ours
    same "$(tail -n 1 ours/gpuprobe.c)" '#endif'
}

test_files_are_written_only_when_they_change() {
    needs ninja
    machine 'host T4'
    DEMO="$WORK/my project" BUILD="$WORK/my build"
    version=$(gpuprobe --version)
    bundled_project <<'END'
gpuprobe_generate()
gpuprobe_install()
enable_testing()
gpuprobe_add_test(NAME gpu COMMAND "${CMAKE_COMMAND}" -E true)
END
    sed -i 's/$/\r/' "$DEMO"/gpuprobe/* # As git checks it out on Windows.
    configure -G Ninja
    variable_is GPUPROBE_MAX_CC 75
    variable_is GpuProbe_VERSION "${version#* }"
    unpacked=$BUILD/CMakeFiles/GpuProbe
    diff -r "$SOURCE/cmake/tests" "$unpacked/tests"
    exists "$BUILD/CMakeFiles/GpuProbe/host/gpuprobe"
    touch before
    configure
    same "$(find "$unpacked/tests" "$unpacked/install.cmake" "$unpacked/host" -type f -newer before)" '' 'written again'
    build
    said 'no work to do'

    rm -r "$BUILD/CMakeFiles/GpuProbe"
    build
    succeeds ctest --test-dir "$BUILD"
    said Passed
    succeeds cmake --install "$BUILD" --prefix installed
    holds installed/include/demo_gpu.h 'DEMO_GPU_MAX_CC 75'

    sed -i 's/Do not edit\./A newer bundle./' "$DEMO/gpuprobe/gpuprobe.c"
    build
    holds "$BUILD/gpuprobe-generated/demo/demo_gpu.h" 'A newer bundle.'
}

test_module_without_its_source() {
    echo 'gpuprobe_component(cuda)' | bundled_project
    rm "$DEMO/gpuprobe/gpuprobe.c"
    configure
    said 'the probe could not be built' gpuprobe/gpuprobe.c 'cuda is OFF: not-probed'
}

test_first_of_several_copies_serves() {
    machine 'host T4'
    write_bundle "$DEMO/child/gpuprobe"
    rm "$DEMO/child/gpuprobe/gpuprobe.c"
    source_file child/CMakeLists.txt 'project(child C)
include(gpuprobe/GpuProbe.cmake)
gpuprobe_generate()'
    echo 'add_subdirectory(child)' | bundled_project
    configure
    holds "$(find "$BUILD" -name child_gpu.h)" 'CHILD_GPU_MAX_CC 75'
}

test_static_library_with_the_check_is_exported() {
    source_file demo.c '#include <gpuprobe.h>
int demo_has_gpu(void) { return gpuprobe_cuda_usable(); }'
    {
        echo 'add_library(demo STATIC demo.c)'
        manual_snippet docs/bundle.md cmake GPUPROBE_AS_LIBRARY
        echo 'target_precompile_headers(demo PRIVATE <stdio.h>)
install(TARGETS demo EXPORT demo)
install(EXPORT demo FILE demo-config.cmake NAMESPACE demo:: DESTINATION lib/cmake/demo)'
    } | bundled_project
    configure
    build
    succeeds cmake --install "$BUILD" --prefix "$WORK/installed"
    rm -r "$DEMO" "$BUILD"
    PREFIX=$WORK/installed
    source_file main.c 'int demo_has_gpu(void);
int main(void) { return demo_has_gpu(); }'
    echo 'add_executable(user main.c)
target_link_libraries(user demo::demo)' | project C 'find_package(demo REQUIRED)'
    configure
    build
    exits 0 "$BUILD/user"
    machine 'host H100'
    exits 1 "$BUILD/user"
}

test_setup_py_gets_the_list_for_torch() {
    needs python3 cc
    toolkit 12.4
    export CUDACXX="$NVCC"
    write_bundle gpuprobe
    manual_snippet docs/bundle.md python TORCH_CUDA_ARCH_LIST >setup.py
    echo 'print(with_cuda, os.environ.get("TORCH_CUDA_ARCH_LIST"))' >>setup.py
    hide_installed_gpuprobe
    succeeds python3 setup.py
    printed 'False None'
    said no-gpu
    machine 'host A10G H100'
    succeeds python3 setup.py
    printed 'True 8.6;9.0'
    succeeds env TORCH_CUDA_ARCH_LIST='7.5 8.0+PTX' python3 setup.py
    printed 'True 7.5;8.0+PTX'
    exits 1 env GPUPROBE_BUILD_FOR=eighty python3 setup.py
    said eighty
}

test_nothing_is_compiled_or_unpacked_until_it_is_needed() {
    echo 'gpuprobe_component(cuda)' | bundled_project
    configure -DDEMO_WITH_CUDA=OFF
    absent "$BUILD/CMakeFiles/GpuProbe"
    configure -DDEMO_WITH_CUDA=AUTO
    same "$(find "$BUILD/CMakeFiles/GpuProbe" -name '*.cmake')" ''
    exits 1 "$BUILD/CMakeFiles/GpuProbe/host/gpuprobe" doctor
    said no-gpu
}

# nvcc_wrapper cannot compile C, and clang++ links a C++ library that ROCm's runtime may find too old.
test_the_probe_is_no_work_for_a_cxx_compiler() {
    needs c++ cc
    machine 'host T4'
    printf '#!/bin/sh\ncase "$*" in *gpuprobe.c*) exit 1;; esac\nexec c++ "$@"\n' >wrapper
    chmod +x wrapper
    write_bundle "$DEMO/gpuprobe"
    echo 'gpuprobe_detect()' | project CXX 'include(gpuprobe/GpuProbe.cmake)'
    CXX=$WORK/wrapper configure
    variable_is GPUPROBE_STATUS usable
    lacks "$BUILD/CMakeFiles/GpuProbe/host/gpuprobe" libstdc++.so.6
}

test_an_older_copy_that_is_loaded_first() {
    version=$(gpuprobe --version | cut -d ' ' -f 2)
    write_bundle "$DEMO/old"
    write_bundle "$DEMO/new"
    sed -i "s/^set(_gpuprobe_version $version)/set(_gpuprobe_version 0.2.5)/" "$DEMO/old/GpuProbe.cmake"
    while IFS='|' read -r code second; do
        echo "$second" | project NONE 'include(old/GpuProbe.cmake)'
        exits "$code" run_cmake
        said "GpuProbe 0.2.5 in $DEMO/old" "GpuProbe $version in"
    done <<END
1|find_package(GpuProbe $version REQUIRED)
0|include(new/GpuProbe.cmake)
END
    echo 'find_package(GpuProbe 0.2 REQUIRED)' | project C 'include(old/GpuProbe.cmake)'
    configure
    same "$(variable GpuProbe_VERSION) $(variable GpuProbe_VERSION_MINOR)" '0.2.5 2'
    did_not_say Warning
}
