# A CUDA package that uses GpuProbe. It has no post-link script, since conda does not let such a
# script depend on another package. So its header and .pc files say not-probed.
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

tests:
  - script:
      - saxpy
      # The package must hold code for the GPUs that it is meant for. This check needs no GPU.
      - gpuprobe inspect --strict --build-for "Turing;Ampere;Ada;Hopper" "$PREFIX/bin/saxpy"
    requirements:
      run:
        - gpuprobe

about:
  summary: GpuProbe's example, which uses a GPU if it can
  license: BSD-3-Clause
