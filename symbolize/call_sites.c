#include "symbolize/call_sites.h"

enum { LONGEST_CALL_BYTES = 7 };

/* `call address` is E8 and four bytes. `call *operand` is FF, a byte with 2 in its middle bits, and
 * up to five more. */
static bool ends_in_x86_call(const uint8_t *end)
{
    for (int length = 2; length <= LONGEST_CALL_BYTES; length++) {
        if (length == 5 ? end[-length] == 0xe8
                        : end[-length] == 0xff && (end[1 - length] >> 3 & 7) == 2)
            return true;
    }
    return false;
}

/* `bl address`, or `blr register` with or without authentication. */
static bool ends_in_aarch64_call(const uint8_t *end)
{
    return (end[-1] & 0xfc) == 0x94 || ((end[-1] & 0xfe) == 0xd6 && end[-2] == 0x3f);
}

bool follows_call(const ElfFile *file, uint64_t offset)
{
    GElf_Ehdr header;
    const Span before = elf_file_bytes_from(file, offset - LONGEST_CALL_BYTES);
    if (before.length < LONGEST_CALL_BYTES || !gelf_getehdr(file->elf, &header))
        return false;
    const uint8_t *end = (const uint8_t *)before.data + LONGEST_CALL_BYTES;
    return header.e_machine == EM_AARCH64 ? ends_in_aarch64_call(end) : ends_in_x86_call(end);
}

/* In a wrong file, about one x86 address in 20 seems to follow a call, so 4 that all do are a
 * chance of 1 in 160,000. In the right file, one in 20 may fail: a signal interrupts code at any
 * instruction, and a function with no frame pointer leaves stray words in a chain. */
SearchResult weigh_call_evidence(CallEvidence evidence)
{
    enum { MIN_CALLS = 4, CALLS_FOR_A_STRAY = 19 };
    if (evidence.after_call >= MAX(MIN_CALLS, CALLS_FOR_A_STRAY * evidence.elsewhere))
        return SEARCH_UNVERIFIED;
    return evidence.elsewhere > evidence.after_call ? SEARCH_CHANGED : SEARCH_UNPROVEN;
}
