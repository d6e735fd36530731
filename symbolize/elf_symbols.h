/* The functions that an ELF file names. */
#pragma once

#include "symbolize/elf_file.h"
#include "symbolize/function_table.h"

/* Adds those of the symbol tables, and the entries of the PLT as `name@plt`. The file must outlive
 * the table. */
void elf_symbols_read(const ElfFile *file, FunctionTable *table);

/* The address of the symbol called `name`, or 0. */
uint64_t elf_symbols_address_of(const ElfFile *file, const char *name);
