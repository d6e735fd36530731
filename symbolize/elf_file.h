/* An ELF file in memory. It holds no descriptor, and is for one thread at a time. */
#pragma once

#include "symbolize/identity.h"

#include <elfutils/libdw.h>
#include <gelf.h>

typedef struct {
    char *folder; /* where it really is, after any link; NULL for the vdso */
    char *stamp;  /* the same only for the same file, under whatever path */
    GBytes *bytes;
    Elf *elf;
    Dwarf *dwarf; /* after elf_file_open_dwarf() */
    BuildId build_id;
} ElfFile;

/* A private, writable mapping of `path`; NULL unless that is a regular file that can be read. */
GBytes *map_regular_file(const char *path);

/* Both give NULL for anything but an ELF file. */
ElfFile *elf_file_open(const char *path);
ElfFile *elf_file_of_own_vdso(void);

void elf_file_free(ElfFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ElfFile, elf_file_free)

/* The section of that name if it has contents, or NULL. `header` may be NULL. */
Elf_Scn *elf_file_section(const ElfFile *file, const char *name, GElf_Shdr *header);

/* The contents of a section that is not compressed; empty if there is none. */
Span elf_file_section_bytes(const ElfFile *file, const char *name);

/* False for a separate debug file. */
bool elf_file_has_code(const ElfFile *file);

/* `name` is such as "info", for `.debug_info`. */
bool elf_file_has_dwarf(const ElfFile *file, const char *name);

/* Sets `address` to where the file's own tables put the byte at `offset` of the recorded binary,
 * for which a separate debug file can stand in. */
bool elf_file_address(const ElfFile *file, const BinaryIdentity *binary, uint64_t offset,
                      uint64_t *address);

/* The bytes of the file from `offset` on; empty past its end. */
Span elf_file_bytes_from(const ElfFile *file, uint64_t offset);

/* Sets and returns `file->dwarf`, which may be NULL. It has only the sections in `names`, a list
 * that ends with NULL, since libdw inflates all that it sees. It follows no link to another file.
 */
Dwarf *elf_file_open_dwarf(ElfFile *file, const char *const *names);

/* After that: whether libdw has left one of those sections compressed, and so cannot use it. */
bool elf_file_has_compressed_dwarf(const ElfFile *file);
