#include "symbolize/frame_rules.h"

#include "symbolize/search.h"

#include <dwarf.h>
#include <stdlib.h>

struct FrameRules {
    const BinaryIdentity *binary;
    unsigned register_count;
    BinaryFiles files;
    Dwarf_CFI *eh_frame;    /* or NULL */
    Dwarf_CFI *debug_frame; /* or NULL */
    GHashTable *by_offset;  /* to a FrameRule or NULL */
};

static bool is_small(Dwarf_Word offset)
{
    return (int64_t)offset == (int32_t)offset;
}

static RegisterRule expression_rule(unsigned number, const Dwarf_Op *operations, size_t count)
{
    return (RegisterRule){number, 0, count, g_memdup2(operations, count * sizeof *operations)};
}

static RegisterRule cfa_rule(const Dwarf_Op *operations, size_t count, unsigned register_count)
{
    if (count == 1 && operations[0].atom == DW_OP_bregx && operations[0].number < register_count &&
        is_small(operations[0].number2))
        return (RegisterRule){(unsigned)operations[0].number, (int32_t)operations[0].number2, 0, 0};
    return expression_rule(0, operations, count);
}

static RegisterRule saved_rule(unsigned number, const Dwarf_Op *operations, size_t count)
{
    if (count == 2 && operations[0].atom == DW_OP_call_frame_cfa &&
        operations[1].atom == DW_OP_plus_uconst && is_small(operations[1].number))
        return (RegisterRule){number, (int32_t)operations[1].number, 0, NULL};
    return expression_rule(number, operations, count);
}

/* libdw's default for the stack pointer, which the unwinder applies without being told. */
static bool is_cfa_itself(const Dwarf_Op *operations, size_t count)
{
    return count == 2 && operations[0].atom == DW_OP_call_frame_cfa &&
           operations[1].atom == DW_OP_stack_value;
}

static FrameRule *rule_of(Dwarf_Frame *frame, unsigned register_count)
{
    bool is_signal = false;
    const int return_register = dwarf_frame_info(frame, NULL, NULL, &is_signal);
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    if (return_register < 0 || (unsigned)return_register >= register_count ||
        dwarf_frame_cfa(frame, &operations, &count) != 0 || count == 0)
        return NULL;

    FrameRule *rule = g_malloc(sizeof *rule + register_count * sizeof *rule->saved);
    *rule = (FrameRule){cfa_rule(operations, count, register_count), (unsigned)return_register,
                        .is_signal = is_signal};
    for (unsigned number = 0; number < register_count; number++) {
        Dwarf_Op scratch[3];
        if (dwarf_frame_register(frame, (int)number, scratch, &operations, &count) != 0)
            continue;
        /* No operations, but a pointer, is libdw's "undefined". For the return address that marks
         * the outermost frame. libdw says it too of registers that the ABI preserves, so the others
         * keep their values. */
        if (count == 0 && operations && number == rule->return_register)
            rule->is_outermost = true;
        else if (count > 0 && !is_cfa_itself(operations, count))
            rule->saved[rule->saved_count++] = saved_rule(number, operations, count);
    }
    return g_realloc(rule, sizeof *rule + rule->saved_count * sizeof *rule->saved);
}

static FrameRule *work_out_rule(const FrameRules *rules, uint64_t offset)
{
    const ElfFile *file = rules->files.code ? rules->files.code : rules->files.debug;
    uint64_t address = 0;
    Dwarf_Frame *frame = NULL;
    if (!file || !elf_file_address(file, rules->binary, offset, &address) ||
        (dwarf_cfi_addrframe(rules->eh_frame, address, &frame) != 0 &&
         dwarf_cfi_addrframe(rules->debug_frame, address, &frame) != 0))
        return NULL;
    FrameRule *rule = rule_of(frame, rules->register_count);
    free(frame);
    return rule;
}

const FrameRule *frame_rules_find(FrameRules *rules, uint64_t offset)
{
    gpointer rule = NULL;
    if (!g_hash_table_lookup_extended(rules->by_offset, &offset, NULL, &rule)) {
        rule = work_out_rule(rules, offset);
        g_hash_table_insert(rules->by_offset, g_memdup2(&offset, sizeof offset), rule);
    }
    return rule;
}

bool frame_rules_is_at_entry(const FrameRules *rules, uint64_t offset)
{
    /* glibc's linker makes its second call, to the constructors, some 60 bytes in. */
    enum { ENTRY_BYTES = 96 };
    const ElfFile *file = rules->files.code;
    GElf_Ehdr header;
    uint64_t address = 0;
    return file && gelf_getehdr(file->elf, &header) && header.e_entry != 0 &&
           elf_file_address(file, rules->binary, offset, &address) &&
           address - header.e_entry < ENTRY_BYTES;
}

static void free_rule(gpointer data)
{
    FrameRule *rule = data;
    if (!rule)
        return;
    for (size_t i = 0; i < rule->saved_count; i++)
        g_free(rule->saved[i].operations);
    g_free(rule->cfa.operations);
    g_free(rule);
}

static Dwarf_CFI *open_debug_frame(ElfFile *file)
{
    static const char *const sections[] = {"frame", NULL};
    return file && elf_file_has_dwarf(file, "frame")
               ? dwarf_getcfi(elf_file_open_dwarf(file, sections))
               : NULL;
}

FrameRules *frame_rules_read(const SymbolSearch *search, const BinaryIdentity *binary,
                             unsigned register_count)
{
    FrameRules *rules = g_new(FrameRules, 1);
    *rules = (FrameRules){
        .binary = binary,
        .register_count = register_count,
        .by_offset = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_rule),
    };
    if (binary->kind == BINARY_ELF || binary->kind == BINARY_VDSO)
        rules->files = search_binary(search, binary);
    if (rules->files.code)
        rules->eh_frame = dwarf_getcfi_elf(rules->files.code->elf);
    rules->debug_frame = open_debug_frame(rules->files.code);
    if (!rules->debug_frame)
        rules->debug_frame = open_debug_frame(rules->files.debug);
    return rules;
}

void frame_rules_free(FrameRules *rules)
{
    g_hash_table_unref(rules->by_offset);
    dwarf_cfi_end(rules->eh_frame);
    binary_files_clear(&rules->files);
    g_free(rules);
}
