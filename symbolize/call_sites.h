/* Tells a file from another build of it where there is no build id: in the file that ran, each
 * return address of the recording comes right after a call. */
#pragma once

#include "symbolize/elf_file.h"

/* Counts of distinct return addresses. */
typedef struct {
    size_t after_call;
    size_t elsewhere;
} CallEvidence;

/* Whether the bytes before `offset` in the file are a call, on x86 or AArch64. */
bool follows_call(const ElfFile *file, uint64_t offset);

/* SEARCH_UNVERIFIED if the file may give its names; else SEARCH_CHANGED or SEARCH_UNPROVEN. */
SearchResult weigh_call_evidence(CallEvidence evidence);
