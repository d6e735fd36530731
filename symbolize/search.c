#include "symbolize/search.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_ROOT "/usr/lib/debug"

/* Paths. */

static guint folder_count(const SymbolSearch *search)
{
    return search->folders ? search->folders->len : 0;
}

/* ROOT/.build-id/ab/cdef and `ending`, under each root that may have such a tree. */
static void add_build_id_paths(GPtrArray *paths, const SymbolSearch *search, const BuildId *id,
                               const char *ending)
{
    if (!build_id_is_known(id))
        return;
    g_autoptr(GString) tail = g_string_new(".build-id/");
    for (size_t i = 0; i < id->length; i++)
        g_string_append_printf(tail, "%02x%s", id->bytes[i], i == 0 ? "/" : "");
    g_string_append(tail, ending);
    for (guint i = 0; i < folder_count(search); i++)
        g_ptr_array_add(paths, g_build_filename(search->folders->pdata[i], tail->str, NULL));
    g_ptr_array_add(paths, g_build_filename(DEBUG_ROOT, tail->str, NULL));
    if (search->home)
        g_ptr_array_add(paths, g_build_filename(search->home, ".debug", tail->str, NULL));
}

/* A folder may be a copy of the recorded machine's tree, or hold the files side by side. */
static void add_folder_paths(GPtrArray *paths, const SymbolSearch *search, const char *path)
{
    const char *slash = strrchr(path, '/');
    for (guint i = 0; i < folder_count(search); i++) {
        g_ptr_array_add(paths, g_build_filename(search->folders->pdata[i], path, NULL));
        if (slash)
            g_ptr_array_add(paths, g_build_filename(search->folders->pdata[i], slash, NULL));
    }
}

GPtrArray *search_folder_paths(const SymbolSearch *search, const char *path)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    add_folder_paths(paths, search, path);
    return paths;
}

GPtrArray *search_cache_paths(const SymbolSearch *search, const BuildId *id, const char *name)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    add_build_id_paths(paths, search, id, name);
    return paths;
}

/* Whether a file is the recorded one. */

static BuildId running_kernel_build_id(void)
{
    g_autofree char *contents = NULL;
    Span notes = {0};
    if (g_file_get_contents("/sys/kernel/notes", &contents, &notes.length, NULL))
        notes.data = contents;
    for (GElf_Nhdr note; notes.length >= sizeof note;) {
        memcpy(&note, notes.data, sizeof note);
        const Span name = span_after(notes, sizeof note);
        const Span value = span_after(name, ((size_t)note.n_namesz + 3) / 4 * 4);
        if (note.n_type == NT_GNU_BUILD_ID && span_starts_with(name, ELF_NOTE_GNU))
            return build_id_of(span_head(value, note.n_descsz));
        notes = span_after(value, ((size_t)note.n_descsz + 3) / 4 * 4);
    }
    return (BuildId){0};
}

bool search_is_on_same_kernel(const SymbolSearch *search, const BuildId *id)
{
    if (build_id_is_known(id)) {
        const BuildId running = running_kernel_build_id();
        return build_ids_equal(id, &running);
    }
    struct utsname system;
    return uname(&system) == 0 && g_strcmp0(system.release, search->kernel_release) == 0;
}

/* The recorded size tells one kernel from another, since perf maps it from the anchor to `_etext`
 * or, in later versions, to `_edata`. The oldest versions map up to the first module, which is more
 * than MAX_KERNEL_BYTES and proves nothing. */
SearchResult search_check_kernel(const BinaryIdentity *kernel, KernelBounds bounds,
                                 SearchResult otherwise)
{
    enum { KERNEL_ALIGNMENT = 2 << 20, PAGE_BYTES = 4096 };
    const bool has_moved = bounds.anchor != kernel->anchor_address;
    if (bounds.anchor == 0)
        return SEARCH_HIDDEN;
    /* From one boot to the next the kernel moves as a whole, but each module by itself. */
    if (has_moved && kernel->kind == BINARY_KERNEL_MODULES)
        return SEARCH_MISSING;
    if (kernel->anchor_is_guessed)
        return (bounds.anchor - kernel->anchor_address) % KERNEL_ALIGNMENT ? SEARCH_MISSING
                                                                           : otherwise;
    const uint64_t size = kernel->map_size;
    /* Two builds may both have a size such as 14 MiB, so a round one is proof only at the recorded
     * address. */
    if (size == bounds.text_end - bounds.anchor || size == bounds.data_end - bounds.anchor)
        return !has_moved || size % PAGE_BYTES != 0 ? SEARCH_FOUND : otherwise;
    const bool is_proven = otherwise == SEARCH_FOUND && build_id_is_known(&kernel->build_id);
    return size < MAX_KERNEL_BYTES && bounds.text_end != 0 && !is_proven ? SEARCH_CHANGED
                                                                         : otherwise;
}

/* 0 where the file system keeps none. */
static uint64_t generation_of(const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return 0;
    /* The request is declared for a long, but file systems write an int. */
    uint32_t generation[2] = {0};
    const bool is_known = ioctl(descriptor, FS_IOC_GETVERSION, generation) == 0;
    close(descriptor);
    return is_known ? generation[0] : 0;
}

/* Recordings that were piped, compressed or cut have no build ids, and some binaries have none. */
static SearchResult check_inode(const SymbolSearch *search, const BinaryIdentity *binary,
                                const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return SEARCH_MISSING;
    if (search->recorded_before > 0 && status.st_mtime > search->recorded_before)
        return SEARCH_CHANGED;
    const bool may_be_recorded_here =
        !search->kernel_release || search_is_on_same_kernel(search, &(BuildId){0});
    /* On Btrfs and overlays, the two ways to ask for a file's device need not agree, and on some
     * overlays those for its inode do not. */
    if (status.st_ino != binary->inode) {
        return !may_be_recorded_here             ? SEARCH_UNPROVEN
               : status.st_dev == binary->device ? SEARCH_CHANGED
                                                 : SEARCH_UNVERIFIED;
    }
    const uint64_t generation = binary->generation != 0 ? generation_of(path) : 0;
    if (generation != 0)
        return generation == binary->generation ? SEARCH_FOUND : SEARCH_CHANGED;
    /* Images that are built alike give their files the same inodes, whatever is in them. */
    return may_be_recorded_here ? SEARCH_FOUND : SEARCH_UNVERIFIED;
}

/* `perf inject --jit` writes a file for each function, which is named after the process and the
 * function's number, and maps its code with any unwind tables after it. */
static bool is_jitted_function(const BinaryIdentity *binary, const char *path)
{
    g_autoptr(ElfFile) file = strstr(binary->path, "/jitted-") ? elf_file_open(path) : NULL;
    GElf_Shdr text;
    return file && elf_file_section(file, ".text", &text) && text.sh_offset == binary->map_offset &&
           (text.sh_size == binary->map_size ||
            (text.sh_size < binary->map_size && elf_file_section(file, ".eh_frame", NULL)));
}

/* Choosing among candidates. */

static bool is_complete(const BinaryFiles *files)
{
    return files->code && (elf_file_has_dwarf(files->code, "info") ||
                           (files->debug && elf_file_has_dwarf(files->debug, "info")));
}

/* Takes over `file`, which is of the right build, and keeps it if it adds something. */
static void offer(BinaryFiles *files, ElfFile *file)
{
    ElfFile **place = !files->code && elf_file_has_code(file) ? &files->code : &files->debug;
    const bool is_better =
        place == &files->code || (elf_file_has_dwarf(file, "info")
                                      ? !files->debug || !elf_file_has_dwarf(files->debug, "info")
                                      : !files->debug && elf_file_section(file, ".symtab", NULL));
    if (!is_better) {
        elf_file_free(file);
        return;
    }
    g_clear_pointer(place, elf_file_free);
    *place = file;
    if (files->result < SEARCH_UNVERIFIED)
        files->result = SEARCH_FOUND;
}

static void offer_if_built_as(BinaryFiles *files, ElfFile *file, const BuildId *id)
{
    if (file && build_ids_equal(&file->build_id, id)) {
        offer(files, file);
    } else if (file) {
        elf_file_free(file);
        files->result = MAX(files->result, SEARCH_CHANGED);
    }
}

/* Takes the file at `path` as the binary, unless one was found already. A separate debug file is
 * refused: with no build id, only its code could show that it fits the recording. */
static void offer_as(BinaryFiles *files, const char *path, SearchResult result)
{
    g_autoptr(ElfFile) file = files->code ? NULL : elf_file_open(path);
    if (file && elf_file_has_code(file)) {
        files->code = g_steal_pointer(&file);
        files->result = result;
    }
}

/* The file that ran, wherever it has been moved; else a copy of the user's; else what lies at the
 * path, if the recording may be of this machine. */
static void find_without_build_id(BinaryFiles *files, const SymbolSearch *search,
                                  const BinaryIdentity *binary, const char *path)
{
    const SearchResult at_path =
        path[0] == '/' ? check_inode(search, binary, path) : SEARCH_MISSING;
    g_autoptr(GPtrArray) copies = search_folder_paths(search, path);
    if (at_path == SEARCH_FOUND)
        offer_as(files, path, SEARCH_FOUND);
    for (guint i = 0; i < copies->len; i++) {
        if (check_inode(search, binary, copies->pdata[i]) == SEARCH_FOUND ||
            is_jitted_function(binary, copies->pdata[i]))
            offer_as(files, copies->pdata[i], SEARCH_FOUND);
    }
    for (guint i = 0; i < copies->len; i++)
        offer_as(files, copies->pdata[i], SEARCH_UNVERIFIED);
    if (at_path == SEARCH_UNVERIFIED)
        offer_as(files, path, SEARCH_UNVERIFIED);
    else if (at_path < SEARCH_UNVERIFIED)
        files->result = MAX(files->result, at_path);
}

static void add_kernel_paths(GPtrArray *paths, const SymbolSearch *search)
{
    add_folder_paths(paths, search, "vmlinux");
    const char *release = search->kernel_release;
    if (!release)
        return;
    g_ptr_array_add(paths, g_strconcat("/boot/vmlinux-", release, NULL));
    g_ptr_array_add(paths, g_strconcat(DEBUG_ROOT "/boot/vmlinux-", release, NULL));
    g_ptr_array_add(paths, g_strconcat(DEBUG_ROOT "/lib/modules/", release, "/vmlinux", NULL));
    g_ptr_array_add(paths, g_strconcat("/lib/modules/", release, "/build/vmlinux", NULL));
}

static void find_by_build_id(BinaryFiles *files, const SymbolSearch *search,
                             const BinaryIdentity *binary, const char *path, const BuildId *id)
{
    /* What distributions install, what perf caches, and what older versions of it did. */
    static const char *const endings[] = {".debug", "/elf", "/debug", "/vdso", ""};
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *debug_path = g_strconcat(path, ".debug", NULL);
    if (binary->kind == BINARY_KERNEL) {
        add_kernel_paths(paths, search);
    } else if (path[0] == '/') {
        add_folder_paths(paths, search, path);
        add_folder_paths(paths, search, debug_path);
        g_ptr_array_add(paths, g_strdup(path));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        add_build_id_paths(paths, search, id, endings[i]);
    if (path[0] == '/') {
        g_ptr_array_add(paths, g_strconcat(DEBUG_ROOT, debug_path, NULL));
        g_ptr_array_add(paths, g_strconcat(DEBUG_ROOT, path, NULL));
        /* The process may still run, in a container. */
        g_ptr_array_add(paths, g_strdup_printf("/proc/%u/root%s", binary->pid, path));
    }
    for (guint i = 0; i < paths->len && !is_complete(files); i++)
        offer_if_built_as(files, elf_file_open(paths->pdata[i]), id);
}

static bool has_checksum(const ElfFile *file, GElf_Word checksum)
{
    const Bytef *bytes = g_bytes_get_data(file->bytes, NULL);
    return crc32_z(0, bytes, g_bytes_get_size(file->bytes)) == checksum;
}

static void follow_debug_link(BinaryFiles *files, const SymbolSearch *search, const char *path)
{
    GElf_Word checksum = 0;
    const char *name = dwelf_elf_gnu_debuglink(files->code->elf, &checksum);
    if (!name)
        return;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *beside = g_build_filename(folder, name, NULL);
    g_autoptr(GPtrArray) paths = search_folder_paths(search, beside);
    g_ptr_array_add(paths, g_strdup(beside));
    g_ptr_array_add(paths, g_build_filename(folder, ".debug", name, NULL));
    g_ptr_array_add(paths, g_build_filename(DEBUG_ROOT, beside, NULL));
    const BuildId *id = &files->code->build_id;
    for (guint i = 0; i < paths->len && !is_complete(files); i++) {
        g_autoptr(ElfFile) file = elf_file_open(paths->pdata[i]);
        if (file && (build_id_is_known(id) || has_checksum(file, checksum)))
            offer_if_built_as(files, g_steal_pointer(&file), id);
    }
}

static void find_own_vdso(BinaryFiles *files, const SymbolSearch *search,
                          const BinaryIdentity *binary)
{
    g_autoptr(ElfFile) file = elf_file_of_own_vdso();
    const BuildId *id = &binary->build_id;
    if (file && (build_id_is_known(id)
                     ? build_ids_equal(id, &file->build_id)
                     : g_str_equal(binary->path, "[vdso]") && search_is_on_same_kernel(search, id)))
        offer(files, g_steal_pointer(&file));
}

BinaryFiles search_binary(const SymbolSearch *search, const BinaryIdentity *binary)
{
    BinaryFiles files = {SEARCH_MISSING, NULL, NULL};
    if (search->is_disabled)
        return files;
    g_autofree char *path = g_strdup(binary->path);
    if (g_str_has_suffix(path, " (deleted)"))
        *strrchr(path, ' ') = '\0';

    if (binary->kind == BINARY_VDSO)
        find_own_vdso(&files, search, binary);
    else if (!build_id_is_known(&binary->build_id))
        find_without_build_id(&files, search, binary,
                              binary->kind == BINARY_KERNEL ? "vmlinux" : path);
    const BuildId id = files.code ? files.code->build_id : binary->build_id;
    if (build_id_is_known(&id))
        find_by_build_id(&files, search, binary, path, &id);
    if (files.code && path[0] == '/')
        follow_debug_link(&files, search, path);
    return files;
}

void binary_files_clear(BinaryFiles *files)
{
    g_clear_pointer(&files->code, elf_file_free);
    g_clear_pointer(&files->debug, elf_file_free);
}

char *binary_files_key(const BinaryFiles *files, const char *purpose)
{
    return g_strjoin(" ", purpose, files->code ? files->code->stamp : "",
                     files->debug ? files->debug->stamp : "", NULL);
}

ElfFile *search_supplement(const SymbolSearch *search, const ElfFile *file)
{
    /* A path, a NUL and a build id. */
    const Span link = elf_file_section_bytes(file, ".gnu_debugaltlink");
    const char *end = memchr(link.data, '\0', link.length);
    if (!end)
        return NULL;
    const BuildId id = build_id_of(span_from(link, end + 1));
    g_autoptr(GPtrArray) paths = search_folder_paths(search, link.data);
    add_build_id_paths(paths, search, &id, ".debug");
    g_ptr_array_add(paths, link.data[0] == '/' || !file->folder
                               ? g_strdup(link.data)
                               : g_build_filename(file->folder, link.data, NULL));
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(ElfFile) supplement = elf_file_open(paths->pdata[i]);
        if (supplement && build_ids_equal(&supplement->build_id, &id))
            return g_steal_pointer(&supplement);
    }
    return NULL;
}
