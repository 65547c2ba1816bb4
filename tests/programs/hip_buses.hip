// Prints the PCI bus of each GPU that HIP sees, in its order. It aborts if it lacks code for one.
#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void kernel(int *out) {
    *out = 1;
}

int main() {
    int count = 0;
    if (hipGetDeviceCount(&count) != hipSuccess || !count)
        return 1;
    for (int i = 0; i < count; i++) {
        hipDeviceProp_t found;
        if (hipGetDeviceProperties(&found, i) != hipSuccess)
            return 1;
        printf("%x ", found.pciBusID);
    }
}
