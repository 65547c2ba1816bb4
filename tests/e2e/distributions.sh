# shellcheck shell=sh
# GpuProbe's own install, built and changed in the ways that distributions do.

# uses TARGET: a project that asks the module and links the target, on a machine with a T4.
uses() {
    machine 'host T4'
    source_file main.c '#include <gpuprobe.h>
int main(void) { return !gpuprobe_cuda_usable(); }'
    echo "gpuprobe_detect()
add_executable(demo main.c)
target_link_libraries(demo PRIVATE $1)" | project
    rm -rf "$BUILD"
    configure "-DCMAKE_C_FLAGS=$TEST_CFLAGS"
    variable_is GPUPROBE_MAX_CC 75
    build
    succeeds "$BUILD/demo"
}

# The targets that find_package defines.
imports() {
    # shellcheck disable=SC2016 # For CMake.
    echo 'gpuprobe_detect()
set(SEEN_SIZE ${CMAKE_SIZEOF_VOID_P})
foreach(target IN ITEMS GpuProbe::cli GpuProbe::gpuprobe GpuProbe::static)
  if(TARGET ${target})
    list(APPEND SEEN_TARGETS ${target})
  endif()
endforeach()' | project
    rm -rf "$BUILD"
    configure
    variable SEEN_TARGETS
}

libraries_in() { find "$1" -name 'libgpuprobe.a' -o -name 'libgpuprobe.so' | sed 's|.*/||' | xargs; }

test_build_shared_libs_chooses_one_library() {
    succeeds cmake -S "$SOURCE" -B own -DBUILD_TESTING=OFF -DCMAKE_C_FLAGS_RELEASE=-O0 -DBUILD_SHARED_LIBS=ON \
        -DGPUPROBE_INSTALL_MACHINE_FILES=OFF
    succeeds cmake --build own
    PREFIX=$WORK/shared
    succeeds cmake --install own --prefix "$PREFIX"
    same "$(libraries_in own) $(libraries_in shared)" 'libgpuprobe.so libgpuprobe.so'
    same "$(find shared -name gpuprobe_gpu.h -o -name 'gpuprobe-*.pc')" ''
    same "$(imports)" 'GpuProbe::cli;GpuProbe::gpuprobe'
    uses GpuProbe::gpuprobe

    succeeds cmake own -DBUILD_SHARED_LIBS=OFF -DGPUPROBE_INSTALL_MACHINE_FILES=ON
    succeeds cmake --build own
    PREFIX=$WORK/static
    succeeds cmake --install own --prefix "$PREFIX"
    same "$(libraries_in static)" libgpuprobe.a
    exists static/include/gpuprobe_gpu.h
    same "$(imports)" 'GpuProbe::cli;GpuProbe::gpuprobe;GpuProbe::static'
    uses GpuProbe::gpuprobe
}

test_the_static_library_was_removed() {
    cp -RL "$PREFIX" tree
    PREFIX=$WORK/tree
    same "$(imports)" 'GpuProbe::cli;GpuProbe::gpuprobe;GpuProbe::static'
    find tree -name libgpuprobe.a -delete
    same "$(imports)" 'GpuProbe::cli;GpuProbe::gpuprobe'
    uses GpuProbe::gpuprobe
}

test_a_32_bit_project_gets_the_module_and_no_64_bit_library() {
    needs i686-linux-gnu-gcc
    machine 'host T4'
    same "$(CC=i686-linux-gnu-gcc imports)" GpuProbe::cli
    variable_is SEEN_SIZE 4
    variable_is GPUPROBE_MAX_CC 75
}

test_an_install_writes_the_same_bundle() {
    succeeds cmake -P "$PREFIX/share/gpuprobe/cmake/bundle.cmake" from-install
    write_bundle from-source
    diff -r from-source from-install
}

test_an_install_has_the_manual() {
    diff -r "$SOURCE/docs" "$PREFIX/share/doc/GpuProbe/docs"
    cmp "$SOURCE/README.md" "$PREFIX/share/doc/GpuProbe/README.md"
}

test_every_recipe_has_this_version() {
    version=$(gpuprobe --version | cut -d ' ' -f 2)
    holds "$SOURCE/share/gpuprobe.1" "\"GpuProbe $version\""
    holds "$SOURCE/examples/conda/gpuprobe/recipe.yaml" "version: $version"
    holds "$SOURCE/examples/debian/changelog" "gpuprobe ($version)"
    holds "$SOURCE/examples/rpm/gpuprobe.spec" "Version:        $version"
    holds "$SOURCE/examples/spack/package.py" "version(\"$version\")"
}
