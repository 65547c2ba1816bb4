package:
  name: gpuprobe
  version: 0.4.0

source:
  path: ../../..

build:
  script:
    # CONDA_BUILD is set, so the installed header and .pc file say not-probed.
    - cmake -B build -G Ninja $CMAKE_ARGS -DBUILD_TESTING=OFF
    - cmake --build build
    - cmake --install build
    - install -m 755 "$RECIPE_DIR/post-link.sh" "$PREFIX/bin/.gpuprobe-post-link.sh"
    - install -m 755 "$RECIPE_DIR/pre-unlink.sh" "$PREFIX/bin/.gpuprobe-pre-unlink.sh"

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
  # For gpuprobe inspect.
  host:
    - libarchive
    - zlib
    - zstd

tests:
  - script:
      - test "$(gpuprobe --version)" = "gpuprobe $PKG_VERSION"

about:
  summary: Which GPUs a machine really has, and what to build for them
  license: BSD-3-Clause
  license_file: LICENSE
