/* The functions that text files name: the kernel's kallsyms, and the map file of a JIT compiler. */
#pragma once

#include "symbolize/function_table.h"
#include "symbolize/identity.h"

/* For BINARY_KERNEL and BINARY_KERNEL_MODULES. The list may be from another boot, so `shift` is set
 * to what turns a recorded address into one of the table. */
SearchResult kallsyms_read(const SymbolSearch *search, const BinaryIdentity *kernel,
                           FunctionTable *table, uint64_t *shift);

/* Reads perf-PID.map. It has no times, so where addresses were used again the last name wins. */
SearchResult jit_map_read(const SymbolSearch *search, const BinaryIdentity *binary,
                          FunctionTable *table);
