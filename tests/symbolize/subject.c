/* The tests compile and run this. It prints a recording of itself with one sample, taken in
 * take_sample(), so that unwinding and naming can be checked exactly, with no perf. For x86-64.
 *
 * Arguments: `call`, `signal`, `aligned`, `deep`, `bare` or `early`, and any build id to record, in
 * hexadecimal. */
#include <alloca.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))

static struct {
    struct perf_event_header header;
    uint64_t address;
    uint32_t pid, tid;
    uint64_t abi, rbx, rbp, rsp, rip;
    uint64_t copy_bytes;
    char stack[8192];
    uint64_t used_bytes;
} sample = {{PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, sizeof sample}, .pid = 7, .tid = 7};

static volatile int sink;

KEPT void take_sample(void)
{
    __asm__ volatile(
        "lea 0(%%rip), %%rax; mov %%rax, %0; mov %%rsp, %1; mov %%rbp, %2; mov %%rbx, %3"
        : "=m"(sample.rip), "=m"(sample.rsp), "=m"(sample.rbp), "=m"(sample.rbx)::"rax");
    for (size_t i = 0; i < sizeof sample.stack; i++)
        sample.stack[i] = ((volatile char *)sample.rsp)[i];
}

INLINED void inner(void)
{
    take_sample(); /* the line of inner */
    sink++;
}

INLINED void outer(void)
{
    inner(); /* the line of outer */
    sink++;
}

KEPT void work(int unused)
{
    outer(); /* the line of work */
    sink += unused;
}

/* Its rules are expressions. */
KEPT void aligned(size_t size)
{
    _Alignas(64) volatile char fixed[64];
    volatile char *varying = alloca(size);
    fixed[0] = varying[0] = 0;
    work(fixed[0]);
    sink += varying[0];
}

KEPT void deep(void)
{
    volatile char large[2 * sizeof sample.stack];
    large[0] = 0;
    work(large[0]);
    sink += large[0];
}

/* It has no rules, and calls work() with a frame pointer of 0. */
void bare(void);
__asm__(".text; .type bare, @function\n"
        "bare: push %rbp; xor %ebp, %ebp; call work; pop %rbp; ret\n"
        ".size bare, . - bare");

/* The dynamic linker calls this before the program starts. */
static void early(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "early") == 0)
        work(0);
}
__attribute__((used, section(".preinit_array"))) static void (*const EARLY)(int, char **) = early;

static void print_event(void)
{
    enum { RECORD_ATTRIBUTES = 64, BX = 1, BP = 6, SP = 7, IP = 8 };
    const struct {
        char magic[8];
        uint64_t header_bytes;
        struct perf_event_header header;
        struct perf_event_attr attributes;
    } start = {
        {'P', 'E', 'R', 'F', 'I', 'L', 'E', '2'},
        16,
        {RECORD_ATTRIBUTES, 0, sizeof start - 16},
        {PERF_TYPE_SOFTWARE, sizeof start.attributes, .sample_period = 1,
         .sample_type =
             PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
         .sample_regs_user = 1 << BX | 1 << BP | 1 << SP | 1 << IP,
         .sample_stack_user = sizeof sample.stack},
    };
    fwrite(&start, sizeof start, 1, stdout);
}

static void print_mappings(const char *build_id)
{
    enum { HAS_BUILD_ID = 1 << 14 };
    FILE *maps = fopen("/proc/self/maps", "r");
    for (char line[1024]; maps && fgets(line, sizeof line, maps);) {
        struct {
            struct perf_event_header header;
            uint32_t pid, tid;
            unsigned long start, size, offset;
            unsigned major, minor;
            unsigned long inode, generation;
            uint32_t protection, flags;
            char path[512];
        } record = {{PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, sizeof record},
                    7,
                    7,
                    .protection = PROT_EXEC};
        if (sscanf(line, "%lx-%lx r-xp %lx %x:%x %lu %511[^\n]", &record.start, &record.size,
                   &record.offset, &record.major, &record.minor, &record.inode, record.path) != 7)
            continue;
        record.size -= record.start;
        if (build_id && sample.rip - record.start < record.size) {
            unsigned char id[24] = {(unsigned char)(strlen(build_id) / 2)};
            for (size_t i = 0; i < id[0]; i++)
                sscanf(build_id + 2 * i, "%2hhx", &id[4 + i]);
            memcpy((char *)&record + 40, id, sizeof id);
            record.header.misc |= HAS_BUILD_ID;
        }
        fwrite(&record, sizeof record, 1, stdout);
    }
}

int main(int argc, char **argv)
{
    /* With this, there is always as much stack above the sample as it copies. */
    if (!getenv("PADDING")) {
        static char padding[sizeof sample.stack];
        setenv("PADDING", memset(padding, '.', sizeof padding - 1), 1);
        return execv(argv[0], argv);
    }
    signal(SIGUSR1, work);
    if (strcmp(argv[1], "signal") == 0)
        raise(SIGUSR1);
    else if (strcmp(argv[1], "aligned") == 0)
        aligned((size_t)argc);
    else if (strcmp(argv[1], "deep") == 0)
        deep();
    else if (strcmp(argv[1], "bare") == 0)
        bare();
    else if (strcmp(argv[1], "early") != 0)
        work(0);
    sample.abi = PERF_SAMPLE_REGS_ABI_64;
    sample.copy_bytes = sample.used_bytes = sizeof sample.stack;
    print_event();
    print_mappings(argv[2]);
    return fwrite(&sample, sizeof sample, 1, stdout) != 1;
}
