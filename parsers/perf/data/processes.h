/* The recorded machine's threads, and the code that they have mapped, as the records change them.
 */
#pragma once

#include "model/symbols.h"
#include "parsers/perf/data/recording.h"
#include "symbolize/address_space.h"

typedef struct {
    uint32_t pid;
    AddressSpace *space;
    uint64_t version; /* never 0, and the same only for spaces that are the same */
    unsigned thread_count;
} Process;

typedef struct {
    uint32_t tid;
    Process *process;
    char name[16]; /* empty if it is not known */
    bool has_exited;
    /* The reader's own, for the name and for the name with the tid. A change of name resets them
     * to NO_SYMBOL. */
    SymbolId command_symbol;
    SymbolId thread_symbol;
} Thread;

typedef struct Processes Processes;

/* Borrows `recording`. */
Processes *processes_new(const Recording *recording);
void processes_free(Processes *processes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Processes, processes_free)

/* Follows a record of a mapping, a name, a fork or an exit, and ignores others. False if it is too
 * short for its type. */
bool processes_follow(Processes *processes, const Record *record);

/* Valid until the next call of this or of processes_follow(). It is added if it is new. */
Thread *processes_thread(Processes *processes, uint32_t pid, uint32_t tid);

/* The limit that has been passed, or NULL. */
const char *processes_exceeded(const Processes *processes);

/* Its space covers all addresses. */
const Process *processes_kernel(const Processes *processes);
