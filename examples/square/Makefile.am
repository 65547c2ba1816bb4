bin_PROGRAMS = demo
demo_SOURCES = main.c square.h
DISTCLEANFILES = $(GPUPROBE_FILES)

nvcc = $(CUDACXX) $(CUDAFLAGS) $(GPUPROBE_NVCC_FLAGS)

if HAVE_CUDA
demo_SOURCES += square.cu
demo_LDADD = $(GPUPROBE_CUDA_LIBS)
endif

.cu.o:
	$(nvcc) -c -o $@ $<

square.o: square.h demo-nvcc.stamp
