# In GpuProbe's source folder: docker build -f examples/docker/Dockerfile -t saxpy .
FROM nvidia/cuda:13.0.0-devel-ubuntu24.04 AS build
RUN apt-get update && apt-get install -y --no-install-recommends cmake make
WORKDIR /work
COPY . source
# `docker build` has no driver, and the image is for other machines.
ARG BUILD_FOR=portable
RUN cmake -S source/examples/saxpy -B build -DGPUPROBE_BUILD_FOR="$BUILD_FOR" -DSAXPY_WITH_CUDA=ON
RUN cmake --build build

# The CUDA runtime is linked statically, and `docker run --gpus all` brings the driver.
FROM ubuntu:24.04
COPY --from=build /work/build/saxpy /usr/local/bin/
CMD ["saxpy"]
