/* The functions that text files name: the kernel's kallsyms, and the map file of a JIT compiler. */
#pragma once

#include "symbolize/function_table.h"
#include "symbolize/search.h"

#define RUNNING_KALLSYMS "/proc/kallsyms"

/* Adds the kernel's functions and, for BINARY_KERNEL_MODULES, those of its modules. False unless
 * the file has the kernel's anchor. */
bool kallsyms_read(const char *path, const BinaryIdentity *kernel, FunctionTable *table,
                   KernelBounds *bounds);

/* Reads perf-PID.map. It has no times, so where addresses were used again, all their names are in
 * the table and the last ranks highest. */
SearchResult jit_map_read(const SymbolSearch *search, const BinaryIdentity *binary,
                          FunctionTable *table);
