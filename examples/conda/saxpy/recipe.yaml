# A CUDA package that uses GpuProbe.
package:
  name: saxpy
  version: "1.0"

source:
  path: ../../saxpy

build:
  script:
    # No GPUPROBE_BUILD_FOR: it would win over the CUDAARCHS that conda-forge's nvcc sets.
    - echo "CUDAARCHS is $CUDAARCHS"
    - cmake -B build -G Ninja $CMAKE_ARGS -DSAXPY_WITH_CUDA=ON
    - cmake --build build
    - cmake --install build
    - install -m 755 "$RECIPE_DIR/post-link.sh" "$PREFIX/bin/.saxpy-post-link.sh"

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ compiler("cuda") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
  host:
    - cuda-version ${{ cuda_compiler_version }}.*
    - gpuprobe
  run:
    - gpuprobe

tests:
  - script:
      - saxpy
      # The package must hold code for the GPUs that it is meant for. This check needs no GPU.
      - gpuprobe inspect --strict --build-for "Turing;Ampere;Ada;Hopper" "$PREFIX/bin/saxpy"

about:
  summary: GpuProbe's example, which uses a GPU if it can
  license: BSD-3-Clause
