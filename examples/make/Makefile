# make [CUDA=auto|on|off] [GPUPROBE_BUILD_FOR=portable] [CUDACXX=/path/to/nvcc]
# Needs GNU Make 4.2 or later.
CUDA ?= auto
CFLAGS ?= -O2 -Wall -Wextra -Wconversion
BUILD ?= build

# Asked on every run, so a change of GPU is noticed. Files are rewritten only when they change.
# Older Makes do not export their variables to $(shell), so these are spelt out.
ifneq ($(MAKECMDGOALS),clean)
$(shell $(foreach name,CC CUDACXX CUDAFLAGS CUDAHOSTCXX GPUPROBE_BUILD_FOR,$(name)='$($(name))') \
        gpuprobe generate --name demo --output-dir $(BUILD) --cache-dir $(BUILD)/cache \
                          --choose-toolkit --component cuda,mode=$(CUDA))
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

$(BUILD)/demo: $(objects)
	$(CC) $(LDFLAGS) -o $@ $^ $(cuda_libs)

$(BUILD)/main.o: main.c square.h $(BUILD)/demo_gpu.h
	$(CC) -I$(BUILD) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(BUILD)/square.o: square.cu square.h $(BUILD)/nvcc.stamp
	$(nvcc) -c -o $@ $<

.PHONY: clean
clean:
	rm -rf $(BUILD)
