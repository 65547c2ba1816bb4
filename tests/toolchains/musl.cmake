# The build host's processor with musl. Its programs run here, so this is no cross build.
set(CMAKE_C_COMPILER musl-gcc)
# The libraries of this system are for glibc.
set(CMAKE_FIND_ROOT_PATH /usr/lib/musl)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
