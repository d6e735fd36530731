/* Inlined calls and source lines, from DWARF. */
#pragma once

#include "model/symbols.h"
#include "symbolize/elf_file.h"

typedef struct DebugInfo DebugInfo;

/* Borrows `file`. NULL if its DWARF cannot be read. */
DebugInfo *debug_info_new(const SymbolSearch *search, ElfFile *file);
void debug_info_free(DebugInfo *info);

/* Appends to `frames` (of Frame) the function at `address` and then each call that is inlined
 * there, with their names, lines and inlined flags. Appends nothing for code that has no DWARF.
 * The texts live as long as `info`. */
void debug_info_frames(DebugInfo *info, uint64_t address, GArray *frames);
