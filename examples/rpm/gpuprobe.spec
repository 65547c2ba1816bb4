# The source is the archive that the target package_source writes.
Name:           gpuprobe
Version:        0.4.0
Release:        1%{?dist}
Summary:        Tell which GPUs a machine has, and what to build for them
License:        BSD-3-Clause
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  cmake >= 3.20
BuildRequires:  gcc
BuildRequires:  make
BuildRequires:  pkgconfig(libarchive)
BuildRequires:  pkgconfig(libzstd)
BuildRequires:  pkgconfig(zlib)

%description
GpuProbe asks NVIDIA's, AMD's and Intel's drivers which devices they offer, and
explains why when there are none. This package has the programs, the shared
library and the manual.

%package devel
Summary:        GpuProbe's CMake module, Autoconf macro and header
Requires:       %{name}%{?_isa} = %{version}-%{release}
Requires(post): %{name}%{?_isa} = %{version}-%{release}
Requires(post): coreutils

%description devel
The files for building with GpuProbe. Installing this package also writes a
header and pkg-config files that describe this machine's GPUs.

%prep
%autosetup

# Plain commands, since each distribution has its own macros for CMake. The build type None adds
# no flag to the distribution's.
%build
export CFLAGS="%{optflags}" LDFLAGS="%{?build_ldflags}"
cmake -S . -B build -DCMAKE_BUILD_TYPE=None -DBUILD_TESTING=OFF -DBUILD_SHARED_LIBS=ON \
    -DGPUPROBE_INSTALL_MACHINE_FILES=OFF -DCMAKE_INSTALL_PREFIX=%{_prefix} \
    -DCMAKE_INSTALL_LIBDIR=%{_lib} -DCMAKE_INSTALL_DOCDIR=%{_docdir}/%{name}
cmake --build build %{?_smp_mflags}

%install
DESTDIR=%{buildroot} cmake --install build

# The package works without a description of the machine, so a failure is only a warning.
%post devel
describe() {
    build_for=$1
    shift
    "$@" %{_bindir}/gpuprobe generate --name gpuprobe --project-version %{version} \
        --build-for "$build_for" --component cuda,run-only --prefix %{_prefix} \
        --header-dir %{_includedir} --output-dir %{_libdir}/pkgconfig
}
# Whoever builds an image for other machines sets GPUPROBE_BUILD_FOR, and gets "not-probed".
case ${GPUPROBE_BUILD_FOR:-native} in
[Nn][Aa][Tt][Ii][Vv][Ee]*) build_for=native ;;
*) build_for=none ;;
esac
if ! describe "$build_for"; then
    echo "gpuprobe-devel: warning: this machine's GPUs were not described. To try again, reinstall it" >&2
    # If a variable was the cause, files that say "not-probed" can still be written.
    describe none env -i 2>/dev/null || true
fi

%files
%dir %{_datadir}/licenses/gpuprobe
%license %{_datadir}/licenses/gpuprobe/LICENSE
%doc %{_docdir}/%{name}
%{_bindir}/gpuprobe
%{_bindir}/gpuprobe-inspect
%{_libdir}/libgpuprobe.so.1*
%{_datadir}/bash-completion/completions/gpuprobe
%{_mandir}/man1/gpuprobe*.1*

%files devel
%{_includedir}/gpuprobe.h
%{_libdir}/libgpuprobe.so
%{_libdir}/cmake/GpuProbe
%{_libdir}/pkgconfig/gpuprobe.pc
%{_datadir}/aclocal/gpuprobe.m4
%{_datadir}/gpuprobe
%ghost %attr(644,root,root) %{_includedir}/gpuprobe_gpu.h
%ghost %attr(644,root,root) %{_libdir}/pkgconfig/gpuprobe-gpu.pc
%ghost %attr(644,root,root) %{_libdir}/pkgconfig/gpuprobe-with-cuda.pc

%changelog
* Tue Dec 29 2026 GpuProbe maintainers <gpuprobe@example.org> - 0.4.0-1
- Package the programs, the library and the development files.
