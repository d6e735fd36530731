/* Finds the files of a recorded binary on this machine. A file that is known to be of another build
 * is never taken; one that cannot be checked is taken as SEARCH_UNVERIFIED. */
#pragma once

#include "symbolize/elf_file.h"

typedef struct {
    SearchResult result;
    ElfFile *code;  /* the binary itself, or NULL */
    ElfFile *debug; /* another file that has the symbols or the DWARF that it lacks, or NULL */
} BinaryFiles;

/* For a program, a library, the vdso or the kernel's image. */
BinaryFiles search_binary(const SymbolSearch *search, const BinaryIdentity *binary);
void binary_files_clear(BinaryFiles *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BinaryFiles, binary_files_clear)

/* The file with the DWARF that `dwz` moved out of `file`, or NULL. */
ElfFile *search_supplement(const SymbolSearch *search, const ElfFile *file);

/* The paths (char *) where a copy of the file at `path` may be, in the user's folders. */
GPtrArray *search_folder_paths(const SymbolSearch *search, const char *path);

/* The paths (char *) where perf may have cached `name`, such as "/kallsyms", for a build. */
GPtrArray *search_cache_paths(const SymbolSearch *search, const BuildId *id, const char *name);

/* Whether this machine runs the kernel with that build id or, if that is not known, a kernel of
 * the recorded release. */
bool search_is_on_same_kernel(const SymbolSearch *search, const BuildId *id);
