# make -f plain.mk [CUDA=auto|on|off] [GPUPROBE_BUILD_FOR=portable] [CUDACXX=/path/to/nvcc]
#                  [all] [install PREFIX=/usr DESTDIR=stage] [clean] [distclean]
# Needs GNU Make 4.2 or later.
CUDA ?= auto
CFLAGS ?= -O2 -Wall -Wextra -Wconversion
BUILD ?= build
PREFIX ?= /usr/local

# Older Makes do not export their variables to $(shell), so these are spelt out.
generate := $(foreach name,CC CUDACXX CUDAFLAGS CUDAHOSTCXX GPUPROBE_BUILD_FOR,$(name)='$($(name))') \
            gpuprobe generate --name demo --cache-dir $(BUILD)/cache --choose-toolkit \
                              --keep-environment $(BUILD)/environment --component cuda,mode=$(CUDA)

# Asked on every run, so a change of GPU is noticed. Files are rewritten only when they change.
ifneq ($(filter-out clean distclean,$(or $(MAKECMDGOALS),all)),)
$(shell $(generate) --output-dir $(BUILD))
ifneq ($(.SHELLSTATUS),0)
$(error gpuprobe generate failed)
endif
pkg_config = $(shell PKG_CONFIG_PATH=$(BUILD) pkg-config $(1))
have_cuda := $(or $(call pkg_config,--variable=have_cuda demo-gpu),$(error pkg-config failed))
endif

objects := $(BUILD)/main.o

ifeq ($(have_cuda),1)
nvcc := '$(call pkg_config,--variable=compiler demo-build-cuda)' \
        $(call pkg_config,--variable=compiler_flags demo-build-cuda) $(CUDAFLAGS)
objects += $(BUILD)/square.o
cuda_libs := $(call pkg_config,--libs demo-build-cuda)
# Another toolkit or other architectures need new kernels.
ifneq ($(file <$(BUILD)/nvcc.stamp),$(nvcc))
$(file >$(BUILD)/nvcc.stamp,$(nvcc))
endif
endif

.PHONY: all install clean distclean
all: $(BUILD)/demo

$(BUILD)/demo: $(objects)
	$(CC) $(LDFLAGS) -o $@ $^ $(cuda_libs)

$(BUILD)/main.o: main.c square.h $(BUILD)/demo_gpu.h
	$(CC) -I$(BUILD) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(BUILD)/square.o: square.cu square.h $(BUILD)/nvcc.stamp
	$(nvcc) -c -o $@ $<

install: all
	install -D $(BUILD)/demo '$(DESTDIR)$(PREFIX)/bin/demo'
	$(generate) --prefix '$(PREFIX)' --header-dir '$(DESTDIR)$(PREFIX)/include' \
	            --output-dir '$(DESTDIR)$(PREFIX)/lib/pkgconfig'

# What was generated as this file was read stays, so that `clean all` works.
clean:
	rm -f $(BUILD)/demo $(BUILD)/*.o

distclean:
	rm -rf $(BUILD)
