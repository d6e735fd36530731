/* Finds the callers in a copy of a thread's registers and stack, by the binaries' own rules. */
#pragma once

#include "symbolize/address_space.h"

enum { MAX_REGISTERS = 33 };

/* Registers go by their DWARF numbers. A further processor takes one more of these. */
typedef struct {
    size_t word_bytes;
    unsigned register_count;
    unsigned stack_pointer;
    unsigned frame_pointer;
    unsigned program_counter;
    uint8_t perf_numbers[MAX_REGISTERS]; /* each register's bit in `sample_regs_user` */
} Architecture;

/* For the output of `uname -m` and the size of a pointer in the process; NULL if there is none. */
const Architecture *architecture_named(const char *machine, size_t word_bytes);

typedef struct {
    const Architecture *architecture;
    uint64_t registers[MAX_REGISTERS];
    Span stack; /* from the stack pointer up */
} ThreadState;

typedef enum {
    UNWIND_COMPLETE,
    UNWIND_OUT_OF_STACK, /* the next caller lies beyond the copy */
    UNWIND_LOST,         /* there is no rule, or it leads to no code */
} UnwindEnd;

typedef struct Unwinder Unwinder;

/* Borrows `search`. */
Unwinder *unwinder_new(const SymbolSearch *search);
void unwinder_free(Unwinder *unwinder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unwinder, unwinder_free)

/* Writes the running address and then the return addresses, as many as `*count`, which is set to
 * their number. `version` is not 0, and is the same only for spaces that are the same. */
UnwindEnd unwind(Unwinder *unwinder, const AddressSpace *space, uint64_t version,
                 const ThreadState *thread, uint64_t *addresses, size_t *count);
