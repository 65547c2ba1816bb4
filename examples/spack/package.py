"""GpuProbe for Spack 1.0 or later. Copy this file to packages/gpuprobe/ in a repository of yours."""

from spack_repo.builtin.build_systems.cmake import CMakePackage

from spack.package import *


class Gpuprobe(CMakePackage):
    """Tells a build which GPUs a machine really has, and what to build for them."""

    license("BSD-3-Clause")

    # There is no download address. Build from a checkout with `spack dev-build gpuprobe@0.4.0`,
    # or add the url and the sha256 of your copy of the source archive.
    version("0.4.0")

    variant("shared", default=True, description="Build the shared library, not the static one")
    variant("archives", default=True, description="Let inspect read archives and compressed code")

    depends_on("c", type="build")
    depends_on("cmake@3.20:", type="build")
    with when("+archives"):
        depends_on("libarchive")
        depends_on("zlib-api")
        depends_on("zstd")

    def cmake_args(self):
        return [
            self.define("BUILD_TESTING", False),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("GPUPROBE_WITH_LIBARCHIVE", "archives"),
            self.define_from_variant("GPUPROBE_WITH_ZLIB", "archives"),
            self.define_from_variant("GPUPROBE_WITH_ZSTD", "archives"),
            # One Spack install serves many machines, so it must not describe the one that built it.
            self.define("GPUPROBE_INSTALL_MACHINE_FILES", False),
        ]
