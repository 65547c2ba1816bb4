/* Interprets the few PTX instructions of the test kernel, so that the simulated driver computes
 * what the kernel's text says, and not what GpuProbe expects. Device memory is this process's. */
#ifndef SIMULATED_PTX_H
#define SIMULATED_PTX_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char name[32];
    uint64_t value;
} ptx_register;

enum { PTX_REGISTERS = 16 };

/* A register, an address in one, or a number. */
static uint64_t *ptx_operand(ptx_register *registers, const char *word) {
    word += *word == '[';
    for (int i = 0; i < PTX_REGISTERS; i++) {
        if (!*registers[i].name) {
            sscanf(word, "%31[^]]", registers[i].name);
            registers[i].value = strtoull(word, NULL, 10);
        }
        size_t length = strlen(registers[i].name);
        if (length == strcspn(word, "]") && !strncmp(registers[i].name, word, length))
            return &registers[i].value;
    }
    abort();
}

/* Runs one thread of a kernel whose parameter points to `size` bytes. Returns 0 if it meets an
 * unknown instruction or leaves those bytes. */
static int ptx_run_thread(const char *text, char *memory, size_t size, unsigned thread) {
    ptx_register registers[PTX_REGISTERS] = {{"%tid.x", thread}};
    for (const char *line = strchr(text, '{'); line && (line = strchr(line, '\n'));) {
        char statement[128] = "", operation[32] = "", words[4][32] = {"0", "0", "0", "0"};
        sscanf(++line, "%127[^;\n]", statement);
        sscanf(statement, "%31s %31[^,], %31[^,], %31[^,], %31s", operation, words[0], words[1],
               words[2], words[3]);
        if (!strcmp(operation, "ret"))
            return 1;
        if (!strcmp(operation, ".reg"))
            continue;
        uint64_t *first = ptx_operand(registers, words[0]);
        uint64_t second = *ptx_operand(registers, words[1]);
        uint64_t offset = (*operation == 's' ? *first : second) - (uintptr_t)memory;
        int inside = offset < size && size - offset >= 4;
        uint32_t word = (uint32_t)second;
        if (!strcmp(operation, "ld.param.u64")) {
            *first = (uintptr_t)memory;
        } else if (!strncmp(operation, "mov.", 4) || !strncmp(operation, "cvt", 3)) {
            *first = second;
        } else if (!strncmp(operation, "mad.lo.", 7)) {
            *first = second * *ptx_operand(registers, words[2]) + *ptx_operand(registers, words[3]);
        } else if (!strcmp(operation, "ld.global.u32") && inside) {
            memcpy(&word, memory + offset, sizeof word);
            *first = word;
        } else if (!strcmp(operation, "st.global.u32") && inside) {
            memcpy(memory + offset, &word, sizeof word);
        } else {
            return 0;
        }
    }
    return 0;
}

#endif
