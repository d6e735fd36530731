#include "symbolize/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

GBytes *map_regular_file(const char *path)
{
    /* Merely opening a device can have effects, and opening a FIFO can wait for ever. */
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return NULL;
    g_autoptr(GMappedFile) mapping = g_mapped_file_new_from_fd(descriptor, true, NULL);
    close(descriptor);
    return mapping ? g_mapped_file_get_bytes(mapping) : NULL;
}

static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

/* Takes over `bytes`, which must be writable. */
static ElfFile *elf_file_new(GBytes *bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libelf);

    g_autoptr(ElfFile) file = g_new0(ElfFile, 1);
    file->bytes = bytes;
    file->elf = elf_memory((char *)g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    if (elf_kind(file->elf) != ELF_K_ELF)
        return NULL;
    const void *id = NULL;
    const ssize_t length = dwelf_elf_gnu_build_id(file->elf, &id);
    file->build_id = build_id_of((Span){id, (size_t)MAX(length, 0)});
    return g_steal_pointer(&file);
}

ElfFile *elf_file_open(const char *path)
{
    struct stat status;
    GBytes *bytes = stat(path, &status) == 0 ? map_regular_file(path) : NULL;
    ElfFile *file = bytes ? elf_file_new(bytes) : NULL;
    if (!file)
        return NULL;
    g_autofree char *real_path = realpath(path, NULL);
    file->folder = real_path ? g_path_get_dirname(real_path) : NULL;
    file->stamp =
        g_strdup_printf("%ju:%ju:%jd.%ld", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                        (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    return file;
}

ElfFile *elf_file_of_own_vdso(void)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
    if (!header || header->e_ident[EI_CLASS] != ELFCLASS64)
        return NULL;
    const size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    ElfFile *file = elf_file_new(g_bytes_new(header, size));
    if (file)
        file->stamp = g_strdup("vdso");
    return file;
}

void elf_file_free(ElfFile *file)
{
    dwarf_end(file->dwarf);
    elf_end(file->elf);
    g_bytes_unref(file->bytes);
    g_free(file->folder);
    g_free(file->stamp);
    g_free(file);
}

/* Sets `header` too. A section with no contents, or that cannot be read, has the name "". */
static const char *section_name(const ElfFile *file, Elf_Scn *section, GElf_Shdr *header)
{
    size_t names = 0;
    if (!gelf_getshdr(section, header) || header->sh_type == SHT_NOBITS ||
        elf_getshdrstrndx(file->elf, &names) != 0)
        return "";
    const char *name = elf_strptr(file->elf, names, header->sh_name);
    return name ? name : "";
}

Elf_Scn *elf_file_section(const ElfFile *file, const char *name, GElf_Shdr *header)
{
    GElf_Shdr unused;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        if (g_str_equal(section_name(file, section, header ? header : &unused), name))
            return section;
    }
    return NULL;
}

Span elf_file_section_bytes(const ElfFile *file, const char *name)
{
    const Elf_Data *data = elf_rawdata(elf_file_section(file, name, NULL), NULL);
    return data && data->d_buf ? (Span){data->d_buf, data->d_size} : SPAN("");
}

bool elf_file_has_code(const ElfFile *file)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR))
            return header.sh_type != SHT_NOBITS;
    }
    return true;
}

/* "info" for `.debug_info` and the older `.zdebug_info`; NULL for a section that is not DWARF. */
static const char *dwarf_section_name(const char *name)
{
    const bool is_dwarf = g_str_has_prefix(name, ".debug_") || g_str_has_prefix(name, ".zdebug_");
    return is_dwarf ? strchr(name, '_') + 1 : NULL;
}

bool elf_file_has_dwarf(const ElfFile *file, const char *name)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        if (g_strcmp0(dwarf_section_name(section_name(file, section, &header)), name) == 0)
            return true;
    }
    return false;
}

/* A debug file has lost its segments' offsets, so this takes the segment whose size matches the
 * mapping. */
static bool place_by_size(GElf_Phdr *segment, const BinaryIdentity *binary)
{
    enum { PAGE_BYTES = 4096 };
    const uint64_t into_page = segment->p_vaddr % PAGE_BYTES;
    segment->p_offset = binary->map_offset + into_page;
    return binary->map_size - (into_page + segment->p_memsz) < PAGE_BYTES;
}

bool elf_file_address(const ElfFile *file, const BinaryIdentity *binary, uint64_t offset,
                      uint64_t *address)
{
    GElf_Phdr segment;
    int count = 0;
    for (; gelf_getphdr(file->elf, count, &segment); count++) {
        if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X) ||
            (segment.p_filesz < segment.p_memsz && !elf_file_has_code(file) &&
             !place_by_size(&segment, binary)))
            continue;
        *address = offset - segment.p_offset + segment.p_vaddr;
        if (offset - segment.p_offset < segment.p_memsz)
            return true;
    }
    /* The files that `perf inject --jit` writes may have no segments. */
    GElf_Shdr text;
    if (count > 0 || !elf_file_section(file, ".text", &text))
        return false;
    *address = offset - text.sh_offset + text.sh_addr;
    return true;
}

Span elf_file_bytes_from(const ElfFile *file, uint64_t offset)
{
    return span_after((Span){g_bytes_get_data(file->bytes, NULL), g_bytes_get_size(file->bytes)},
                      offset);
}

Dwarf *elf_file_open_dwarf(ElfFile *file, const char *const *names)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        const char *name = section_name(file, section, &header);
        const char *part = dwarf_section_name(name);
        if (part ? !g_strv_contains(names, part) : g_str_equal(name, ".gnu_debugaltlink")) {
            header.sh_type = SHT_NOBITS;
            gelf_update_shdr(section, &header);
        }
    }
    return file->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
}

bool elf_file_has_compressed_dwarf(const ElfFile *file)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        if (dwarf_section_name(section_name(file, section, &header)) &&
            (header.sh_flags & SHF_COMPRESSED))
            return true;
    }
    return false;
}
