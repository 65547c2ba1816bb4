"""Packages GpuProbe from this source tree: conan create examples/conan"""

import os
import re

from conan import ConanFile
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout
from conan.tools.files import copy, load


class GpuProbe(ConanFile):
    name = "gpuprobe"
    description = "Which GPUs a machine really has, and what to build for them"
    license = "BSD-3-Clause"
    package_type = "shared-library"
    settings = "os", "arch", "compiler", "build_type"
    languages = "C"

    def set_version(self) -> None:
        header = load(self, os.path.join(self.recipe_folder, "../../probe/include/gpuprobe.h"))
        self.version = re.findall(r'GPUPROBE_VERSION_STRING "(.*)"', header)[0]

    def export_sources(self) -> None:
        root = os.path.join(self.recipe_folder, "../..")
        files = ["CMakeLists.txt", "LICENSE", "README.md", "CHANGELOG.md"]
        folders = ["cmake/*", "docs/*", "probe/*", "share/*", "templates/*"]
        for pattern in files + folders:
            copy(self, pattern, root, self.export_sources_folder)

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        # Conan gives no sign of a package build, so the install would describe the builder's GPU.
        toolchain.cache_variables["GPUPROBE_BUILD_FOR"] = "none"
        toolchain.cache_variables["BUILD_TESTING"] = False
        toolchain.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()

    def package_info(self) -> None:
        # GpuProbe's own CMake package has the commands, which one written by Conan would lack.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["lib/cmake/GpuProbe"]
        self.cpp_info.libs = ["gpuprobe"]
