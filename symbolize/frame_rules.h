/* A binary's call frame information: how to get from a function's registers to its caller's. */
#pragma once

#include "symbolize/elf_file.h"

/* A register plus an offset or, for the few that are not so simple, a DWARF expression. */
typedef struct {
    unsigned number; /* the register that is restored; for the CFA, the one that is added to */
    int32_t offset;  /* from the CFA to where it was saved; for the CFA, what is added */
    size_t operation_count;
    Dwarf_Op *operations; /* NULL unless it is an expression */
} RegisterRule;

typedef struct {
    RegisterRule cfa; /* the canonical frame address, which is the caller's stack pointer */
    unsigned return_register;
    bool is_outermost;
    bool is_signal; /* the caller was interrupted, and so made no call */
    size_t saved_count;
    RegisterRule saved[]; /* the registers that do not keep their values */
} FrameRule;

typedef struct FrameRules FrameRules;

/* Borrows `binary`, whose registers are those below `register_count`. */
FrameRules *frame_rules_read(const SymbolSearch *search, const BinaryIdentity *binary,
                             unsigned register_count);
void frame_rules_free(FrameRules *rules);

/* Whether the instruction at `offset` is among the first of a program or of the dynamic linker. */
bool frame_rules_is_at_entry(const FrameRules *rules, uint64_t offset);

/* For the instruction at `offset` in the file; NULL if there is none. Each is worked out once. */
const FrameRule *frame_rules_find(FrameRules *rules, uint64_t offset);
