/* Compiler differences. Every file includes this before any system header. */
#ifndef GP_BASE_COMPILER_H
#define GP_BASE_COMPILER_H

#if defined(_WIN32)
#define _CRT_SECURE_NO_WARNINGS 1
#define __USE_MINGW_ANSI_STDIO 1
#else
#ifndef _GNU_SOURCE
#define _GNU_SOURCE 1
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#endif

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>

#if defined(__GNUC__)
#if defined(__MINGW32__) && !defined(__clang__)
#define GP_PRINTF(format_at, first) __attribute__((format(gnu_printf, format_at, first)))
#else
#define GP_PRINTF(format_at, first) __attribute__((format(printf, format_at, first)))
#endif
#define GP_NEVER_NULL __attribute__((returns_nonnull))
#define GP_NORETURN __attribute__((noreturn))
#define GP_MAYBE_UNUSED __attribute__((unused))
#else
#define GP_PRINTF(format_at, first)
#define GP_NEVER_NULL
#define GP_NORETURN __declspec(noreturn)
#define GP_MAYBE_UNUSED
#endif

/* Built as one unit, internal functions are static: even libgpuprobe.a shows only gpuprobe_*. */
#ifdef GP_ONE_UNIT
#define GP_INTERNAL static GP_MAYBE_UNUSED
#define GP_INTERNAL_OBJECT GP_INTERNAL
#else
#define GP_INTERNAL
#define GP_INTERNAL_OBJECT extern /* Declares one; it is defined with GP_INTERNAL. */
#endif

#define GP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* A number that nobody could tell us. */
#define GP_UNKNOWN (-1)

#endif
