/* Finds the files of a recorded binary on this machine. A file that is known to be of another build
 * is never taken. One that neither a build id nor an inode vouches for is given as
 * SEARCH_UNVERIFIED, for the caller to hold against the recording: see call_sites.h. */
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

/* A key for SymbolCache: the same only for the same files and the same `purpose`. */
char *binary_files_key(const BinaryFiles *files, const char *purpose);

/* The file with the DWARF that `dwz` moved out of `file`, or NULL. */
ElfFile *search_supplement(const SymbolSearch *search, const ElfFile *file);

/* The paths (char *) where a copy of the file at `path` may be, in the user's folders. */
GPtrArray *search_folder_paths(const SymbolSearch *search, const char *path);

/* The paths (char *) where perf may have cached `name`, such as "/kallsyms", for a build. */
GPtrArray *search_cache_paths(const SymbolSearch *search, const BuildId *id, const char *name);

/* Whether this machine runs the kernel with that build id or, if that is not known, a kernel of
 * the recorded release. */
bool search_is_on_same_kernel(const SymbolSearch *search, const BuildId *id);

/* Where a list of a kernel's symbols has these; 0 for those that it lacks. */
typedef struct {
    uint64_t anchor;
    uint64_t text_end; /* `_etext` */
    uint64_t data_end; /* `_edata` */
} KernelBounds;

/* Whether such a list names the recorded kernel. `otherwise` is what the place where it was found
 * says of that. */
SearchResult search_check_kernel(const BinaryIdentity *kernel, KernelBounds bounds,
                                 SearchResult otherwise);
