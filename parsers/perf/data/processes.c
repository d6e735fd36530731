#include "parsers/perf/data/processes.h"

#include "parsers/common/scan.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

/* A thread may still be sampled on its way out, so it is forgotten only after this many others. */
enum { REMEMBERED_EXITS = 1024 };

/* Of all processes at once. A fork copies its parent's, so a small file could ask for billions. */
enum { MAX_MAPPINGS = 3000000 };

enum { RECENT_THREADS = 256 };

struct Processes {
    const Recording *recording;
    GHashTable *threads;            /* by tid */
    GHashTable *processes;          /* by pid */
    Thread *recent[RECENT_THREADS]; /* by tid: some of `threads`, to spare a search */
    GQueue exited;                  /* tids */
    uint64_t last_version;
    size_t mapping_count;

    Process kernel;
    const Binary *kernel_modules;
    GHashTable *binaries; /* by a text that tells them apart */
    GStringChunk *texts;
};

/* Threads. */

static void free_process(gpointer process)
{
    g_array_unref(((Process *)process)->space);
    g_free(process);
}

static void forget_thread(Processes *processes, Thread *thread)
{
    processes->recent[thread->tid % RECENT_THREADS] = NULL;
    if (--thread->process->thread_count == 0) {
        processes->mapping_count -= thread->process->space->len;
        g_hash_table_remove(processes->processes, GUINT_TO_POINTER(thread->process->pid));
    }
    g_hash_table_remove(processes->threads, GUINT_TO_POINTER(thread->tid));
}

static void name_thread(Thread *thread, Span name)
{
    name = span_head(name, sizeof thread->name - 1);
    memmove(thread->name, name.data, name.length);
    thread->name[name.length] = '\0';
    thread->command_symbol = thread->thread_symbol = NO_SYMBOL;
    thread->has_exited = false;
}

Thread *processes_thread(Processes *processes, uint32_t pid, uint32_t tid)
{
    Thread **recent = &processes->recent[tid % RECENT_THREADS];
    Thread *thread = *recent;
    if (!thread || thread->tid != tid)
        thread = g_hash_table_lookup(processes->threads, GUINT_TO_POINTER(tid));
    if (thread && thread->process->pid == pid)
        return *recent = thread;
    if (thread)
        forget_thread(processes, thread);
    Process *process = g_hash_table_lookup(processes->processes, GUINT_TO_POINTER(pid));
    if (!process) {
        process = g_new(Process, 1);
        *process = (Process){pid, address_space_new(), ++processes->last_version, 0};
        g_hash_table_insert(processes->processes, GUINT_TO_POINTER(pid), process);
    }
    process->thread_count++;
    thread = g_new(Thread, 1);
    *thread = (Thread){.tid = tid, .process = process};
    name_thread(thread, tid == 0 ? SPAN("swapper") : SPAN(""));
    g_hash_table_insert(processes->threads, GUINT_TO_POINTER(tid), thread);
    return thread;
}

/* An exec keeps the old mappings, since samples inside execve() still have the old callers. */
static void follow_name(Processes *processes, Cursor *cursor)
{
    const uint32_t pid = take_u32(cursor);
    const uint32_t tid = take_u32(cursor);
    name_thread(processes_thread(processes, pid, tid), span_before_nul(cursor->rest));
}

static void follow_fork(Processes *processes, const Record *record, Cursor *cursor)
{
    const uint32_t pid = take_u32(cursor);
    const uint32_t parent_pid = take_u32(cursor);
    const uint32_t tid = take_u32(cursor);
    const uint32_t parent_tid = take_u32(cursor);
    if (cursor->has_failed || tid == parent_tid)
        return;
    const Thread *parent = processes_thread(processes, parent_pid, parent_tid);
    Thread *child = processes_thread(processes, pid, tid);
    name_thread(child, span_of(parent->name));
    /* For a process that was already running, perf makes up a fork and then lists its mappings. */
    if (pid == parent_pid || (record->misc & PERF_RECORD_MISC_FORK_EXEC))
        return;
    processes->mapping_count += (size_t)parent->process->space->len - child->process->space->len;
    g_array_unref(child->process->space);
    child->process->space = g_array_copy(parent->process->space);
    child->process->version = parent->process->version;
}

static void follow_exit(Processes *processes, Cursor *cursor)
{
    take_u64(cursor); /* the pid and the parent's */
    const gpointer tid = GUINT_TO_POINTER(take_u32(cursor));
    Thread *thread = g_hash_table_lookup(processes->threads, tid);
    if (!thread)
        return;
    thread->has_exited = true;
    g_queue_push_tail(&processes->exited, tid);
    if (processes->exited.length <= REMEMBERED_EXITS)
        return;
    Thread *oldest = g_hash_table_lookup(processes->threads, g_queue_pop_head(&processes->exited));
    if (oldest && oldest->has_exited)
        forget_thread(processes, oldest);
}

/* Mappings. */

static const char *keep_text(Processes *processes, const char *text)
{
    return g_string_chunk_insert_const(processes->texts, text);
}

static const Binary *intern_binary(Processes *processes, BinaryIdentity identity)
{
    const BuildId *listed = g_hash_table_lookup(processes->recording->build_ids, identity.path);
    if (listed && !build_id_is_known(&identity.build_id))
        identity.build_id = *listed;
    /* Each container has its own copy of the same library. */
    if (build_id_is_known(&identity.build_id))
        identity.device = identity.inode = identity.generation = 0;
    const uint64_t numbers[] = {identity.kind, identity.device, identity.inode, identity.generation,
                                identity.anchor_address};
    GByteArray *bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const guint8 *)numbers, sizeof numbers);
    g_byte_array_append(bytes, identity.build_id.bytes, BUILD_ID_BYTES);
    g_byte_array_append(bytes, (const guint8 *)identity.path, (guint)strlen(identity.path));
    g_autoptr(GBytes) key = g_byte_array_free_to_bytes(bytes);

    Binary *binary = g_hash_table_lookup(processes->binaries, key);
    if (!binary) {
        identity.path = keep_text(processes, identity.path);
        binary =
            g_memdup2(&(Binary){identity, g_hash_table_size(processes->binaries)}, sizeof(Binary));
        g_hash_table_insert(processes->binaries, g_steal_pointer(&key), binary);
    }
    return binary;
}

static void map(Processes *processes, Process *process, Mapping mapping)
{
    processes->mapping_count -= process->space->len;
    address_space_map(process->space, mapping);
    processes->mapping_count += process->space->len;
    process->version = ++processes->last_version;
}

static const Binary *intern_modules(Processes *processes, BinaryIdentity kernel)
{
    kernel.kind = BINARY_KERNEL_MODULES;
    kernel.path = KERNEL_MODULE_NAME;
    return intern_binary(processes, kernel);
}

/* `perf inject -B` maps the kernel only at its first sample, so modules may be there before it. */
static void adopt_modules(Processes *processes, const Binary *modules)
{
    AddressSpace *space = processes->kernel.space;
    for (guint i = 0; i < space->len; i++) {
        Mapping *mapping = &g_array_index(space, Mapping, i);
        mapping->binary = mapping->binary == processes->kernel_modules ? modules : mapping->binary;
    }
    processes->kernel_modules = modules;
}

/* `[snd_pcm]` for `/lib/modules/6.1.0/snd-pcm.ko.xz`, as kallsyms has it. */
static const char *kernel_module_name(Processes *processes, const char *path)
{
    if (path[0] == '[')
        return keep_text(processes, path);
    const char *name = strrchr(path, '/') + 1;
    g_autofree char *bracketed = g_strdup_printf("[%.*s]", (int)strcspn(name, "."), name);
    return keep_text(processes, g_strdelimit(bracketed, "-", '_'));
}

/* `perf inject -B` names the kernel after the file that gave its symbols, and /proc/kcore holds the
 * modules too. */
static bool is_kernel_image(const BinaryIdentity *identity)
{
    const char *slash = strrchr(identity->path, '/');
    return g_str_has_prefix(identity->path, KERNEL_MODULE_NAME) ||
           strstr(identity->path, "/" KERNEL_MODULE_NAME "/") ||
           (slash && g_str_has_prefix(slash, "/vmlinux")) ||
           (g_strcmp0(slash, "/kcore") == 0 && identity->map_size < MAX_KERNEL_BYTES);
}

static void map_in_kernel(Processes *processes, Mapping mapping, BinaryIdentity identity)
{
    if (is_kernel_image(&identity)) {
        /* As perf records it, the name is followed by that of a symbol, whose address stands in
         * place of the offset. */
        Span anchor = span_of(identity.path);
        const bool has_anchor = take_prefix(&anchor, KERNEL_MODULE_NAME) && anchor.length > 0;
        const BinaryIdentity kernel = {
            BINARY_KERNEL,
            KERNEL_MODULE_NAME,
            identity.build_id,
            .map_size = identity.map_size,
            .anchor = keep_text(processes, has_anchor ? anchor.data : "_text"),
            .anchor_address = has_anchor ? identity.map_offset : mapping.start,
            .anchor_is_guessed = !has_anchor,
        };
        adopt_modules(processes, intern_modules(processes, kernel));
        mapping.binary = intern_binary(processes, kernel);
        mapping.module = KERNEL_MODULE_NAME;
    } else if (identity.path[0] == '[' ||
               (identity.path[0] == '/' && !g_str_has_suffix(identity.path, "/kcore"))) {
        mapping.binary = processes->kernel_modules;
        mapping.module = kernel_module_name(processes, identity.path);
    }
    if (mapping.binary)
        map(processes, &processes->kernel, mapping);
}

static bool is_anonymous(const char *path)
{
    static const char *const starts[] = {"//anon", "/dev/zero", "/anon_hugepage",
                                         "/SYSV",  "/memfd:",   "[anon",
                                         "[heap]", "[stack",    NULL};
    /* `perf inject -B` puts the name of the map file in place of these. */
    return span_starts_with_any(span_of(path), starts) ||
           (g_str_has_prefix(path, "/tmp/perf-") && g_str_has_suffix(path, ".map"));
}

static void map_in_process(Processes *processes, Process *process, Mapping mapping,
                           BinaryIdentity identity)
{
    char map_file[32];
    if (is_anonymous(identity.path)) {
        g_snprintf(map_file, sizeof map_file, "/tmp/perf-%u.map", process->pid);
        identity = (BinaryIdentity){BINARY_JIT, map_file, .was_running = identity.was_running};
    } else if (g_str_equal(identity.path, "[vdso]")) {
        /* A 32-bit process has another vdso under the same name. */
        identity = (BinaryIdentity){BINARY_VDSO, mapping.start > UINT32_MAX ? "[vdso]" : "[vdso32]",
                                    identity.build_id, .map_size = identity.map_size};
        mapping.bias = -mapping.start;
    } else {
        mapping.bias = identity.map_offset - mapping.start;
    }
    mapping.binary = intern_binary(processes, identity);
    mapping.module = mapping.binary->identity.path;
    map(processes, process, mapping);
}

/* The fields that PERF_RECORD_MMAP2 adds. Returns whether the mapping holds code. */
static bool take_file_identity(const Record *record, Cursor *cursor, BinaryIdentity *identity)
{
    enum { HAS_BUILD_ID = 1 << 14 };
    if (record->misc & HAS_BUILD_ID) {
        const Span length = take_bytes(cursor, 4);
        const Span bytes = take_bytes(cursor, BUILD_ID_BYTES);
        identity->build_id =
            build_id_of(span_head(bytes, length.length ? (uint8_t)length.data[0] : 0));
    } else {
        const uint32_t major = take_u32(cursor);
        identity->device = makedev(major, take_u32(cursor));
        identity->inode = take_u64(cursor);
        identity->generation = take_u64(cursor);
    }
    /* Old kernels leave the protection out. `perf inject --jit` puts the mode of its file there,
     * and makes up a generation of 1. */
    const uint32_t protection = take_u32(cursor);
    take_u32(cursor); /* flags */
    identity->generation = identity->generation == 1 ? 0 : identity->generation;
    return protection == 0 || (protection & PROT_EXEC) || S_ISREG(protection);
}

static void follow_mapping(Processes *processes, const Record *record, Cursor *cursor)
{
    /* The mappings that perf finds when it attaches have no time. */
    BinaryIdentity identity = {BINARY_ELF, .pid = take_u32(cursor),
                               .was_running = record->time == 0};
    const uint32_t tid = take_u32(cursor);
    Mapping mapping = {.start = take_u64(cursor)};
    identity.map_size = take_u64(cursor);
    identity.map_offset = take_u64(cursor);
    mapping.end = mapping.start + MIN(identity.map_size, UINT64_MAX - mapping.start);
    const bool is_code =
        record->type == PERF_RECORD_MMAP || take_file_identity(record, cursor, &identity);
    if (cursor->has_failed || !is_code || (record->misc & PERF_RECORD_MISC_MMAP_DATA))
        return;
    g_autofree char *path = span_copy(span_before_nul(cursor->rest));
    identity.path = path;
    /* `perf inject -B` takes what it finds in the chain of a sample in the kernel for a guest's:
     * the kernel for its kernel, and libraries and modules for its processes. */
    const unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (mode == PERF_RECORD_MISC_GUEST_KERNEL && !is_kernel_image(&identity))
        return;
    if (mode == PERF_RECORD_MISC_KERNEL || (mode > PERF_RECORD_MISC_USER && mapping.start >> 63))
        map_in_kernel(processes, mapping, identity);
    else
        map_in_process(processes, processes_thread(processes, identity.pid, tid)->process, mapping,
                       identity);
}

/* BPF programs, and the trampolines of ftrace and kprobes. */
static void follow_kernel_symbol(Processes *processes, Cursor *cursor)
{
    struct {
        uint64_t start;
        uint32_t size;
        uint16_t type;
        uint16_t flags;
    } symbol;
    const Span bytes = take_bytes(cursor, sizeof symbol);
    if (cursor->has_failed)
        return;
    memcpy(&symbol, bytes.data, sizeof symbol);
    /* An unloaded program keeps its mapping until another replaces it. Else a late sample in it
     * would be named from kallsyms, which may have other code at that address by now. */
    if (symbol.flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER)
        return;
    g_autofree char *name = span_copy(span_before_nul(cursor->rest));
    const Binary *binary =
        intern_binary(processes, (BinaryIdentity){.kind = BINARY_FUNCTION, .path = name});
    const char *module = symbol.type == PERF_RECORD_KSYMBOL_TYPE_BPF ? "[bpf]" : KERNEL_MODULE_NAME;
    map(processes, &processes->kernel,
        (Mapping){symbol.start, symbol.start + symbol.size, -symbol.start, binary, module});
}

bool processes_follow(Processes *processes, const Record *record)
{
    Cursor cursor = cursor_on(record->body);
    if (record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2)
        follow_mapping(processes, record, &cursor);
    else if (record->type == PERF_RECORD_COMM)
        follow_name(processes, &cursor);
    else if (record->type == PERF_RECORD_FORK)
        follow_fork(processes, record, &cursor);
    else if (record->type == PERF_RECORD_EXIT)
        follow_exit(processes, &cursor);
    else if (record->type == PERF_RECORD_KSYMBOL)
        follow_kernel_symbol(processes, &cursor);
    return !cursor.has_failed;
}

const char *processes_exceeded(const Processes *processes)
{
    return processes->mapping_count > MAX_MAPPINGS
               ? "has more mappings of code at one time than the limit of 3 million"
               : NULL;
}

const Process *processes_kernel(const Processes *processes)
{
    return &processes->kernel;
}

Processes *processes_new(const Recording *recording)
{
    Processes *processes = g_new(Processes, 1);
    *processes = (Processes){
        .recording = recording,
        .threads = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .processes = g_hash_table_new_full(NULL, NULL, NULL, free_process),
        .kernel.space = address_space_new(),
        .binaries = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                          (GDestroyNotify)g_bytes_unref, g_free),
        .texts = g_string_chunk_new(1 << 12),
    };
    /* What lies outside the kernel's own text is looked for among the symbols of its modules. */
    processes->kernel_modules = intern_modules(processes, (BinaryIdentity){0});
    map(processes, &processes->kernel,
        (Mapping){0, UINT64_MAX, 0, processes->kernel_modules, KERNEL_MODULE_NAME});
    return processes;
}

void processes_free(Processes *processes)
{
    g_hash_table_unref(processes->threads);
    g_hash_table_unref(processes->processes);
    g_queue_clear(&processes->exited);
    g_array_unref(processes->kernel.space);
    g_hash_table_unref(processes->binaries);
    g_string_chunk_free(processes->texts);
    g_free(processes);
}
