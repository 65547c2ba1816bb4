# For a project such as examples/saxpy, as .github/workflows/build.yml.
name: build
on: [push, pull_request]

jobs:
  # No GPU here: the kernels must compile, and their tests are skipped.
  compile:
    runs-on: ubuntu-latest
    container: nvidia/cuda:13.0.0-devel-ubuntu24.04
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends cmake make
      - uses: actions/checkout@v4
      - run: cmake -B build -DGPUPROBE_BUILD_FOR=portable -DSAXPY_WITH_CUDA=ON
      - run: cmake --build build
      - run: ctest --test-dir build --output-on-failure

  # A runner that has lost its GPU must fail, not skip.
  gpu:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - run: cmake -B build -DSAXPY_WITH_CUDA=ON
      - run: cmake --build build
      - run: GPUPROBE_REQUIRE_GPU=1 ctest --test-dir build --output-on-failure
