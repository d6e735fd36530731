#include "symbolize/unwind.h"

#include "symbolize/frame_rules.h"

#include <dwarf.h>

/* The numbers are from each processor's ABI, and from asm/perf_regs.h in the kernel's tree. */
static const Architecture X86_64 = {
    .word_bytes = 8,
    .register_count = 17,
    .stack_pointer = 7,
    .frame_pointer = 6,
    .program_counter = 16,
    .perf_numbers = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8},
};

static const Architecture X86 = {
    .word_bytes = 4,
    .register_count = 9,
    .stack_pointer = 4,
    .frame_pointer = 5,
    .program_counter = 8,
    .perf_numbers = {0, 2, 3, 1, 7, 6, 4, 5, 8},
};

const Architecture *architecture_named(const char *machine, size_t word_bytes)
{
    if (g_strcmp0(machine, "x86_64") == 0)
        return word_bytes == X86_64.word_bytes ? &X86_64 : &X86;
    return NULL;
}

/* One frame. */

typedef struct {
    const Architecture *architecture;
    Span stack;
    uint64_t stack_start;
    uint64_t registers[MAX_REGISTERS];
    uint64_t cfa;
    bool is_out_of_stack;
} Walk;

static inline bool read_word(Walk *walk, uint64_t address, uint64_t *word)
{
    const size_t size = walk->architecture->word_bytes;
    const uint64_t at = address - walk->stack_start;
    if (walk->stack.length < size || at > walk->stack.length - size) {
        walk->is_out_of_stack |= address >= walk->stack_start;
        return false;
    }
    uint32_t half = 0;
    if (size == sizeof *word) {
        memcpy(word, walk->stack.data + at, sizeof *word);
    } else {
        memcpy(&half, walk->stack.data + at, sizeof half);
        *word = half;
    }
    return true;
}

/* For an operation that pushes a value and takes none. */
static bool operand_of(const Walk *walk, const Dwarf_Op *operation, uint64_t *value)
{
    const uint8_t atom = operation->atom;
    uint64_t number = operation->number;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) {
        *value = (uint64_t)atom - DW_OP_lit0;
    } else if (atom >= DW_OP_const1u && atom <= DW_OP_consts) {
        *value = number;
    } else if (atom == DW_OP_call_frame_cfa) {
        *value = walk->cfa;
    } else {
        const bool is_short = atom >= DW_OP_breg0 && atom <= DW_OP_breg31;
        const uint64_t offset = is_short ? number : atom == DW_OP_bregx ? operation->number2 : 0;
        number = is_short ? (uint64_t)atom - DW_OP_breg0 : number;
        if ((!is_short && atom != DW_OP_bregx && atom != DW_OP_regx) ||
            number >= walk->architecture->register_count)
            return false;
        *value = walk->registers[number] + offset;
    }
    return true;
}

static bool combine(uint8_t atom, uint64_t *left, uint64_t right)
{
    switch (atom) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_minus:
        *left -= right;
        return true;
    case DW_OP_mul:
        *left *= right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_shl:
        *left <<= right % 64;
        return true;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return true;
    default:
        return false;
    }
}

/* Knows the operations in the rules for PLTs, signal frames and realigned stacks. */
static bool evaluate(Walk *walk, const RegisterRule *rule, uint64_t *result)
{
    uint64_t values[16] = {0};
    size_t count = 0;
    for (size_t i = 0; i < rule->operation_count; i++) {
        const Dwarf_Op *operation = &rule->operations[i];
        uint64_t *top = &values[MAX(count, 1) - 1];
        if (count < G_N_ELEMENTS(values) && operand_of(walk, operation, &values[count]))
            count++;
        else if (operation->atom == DW_OP_plus_uconst)
            *top += operation->number;
        else if (count > 1 &&
                 (operation->atom == DW_OP_drop || combine(operation->atom, top - 1, *top)))
            count--;
        else if (operation->atom == DW_OP_deref ? !read_word(walk, *top, top)
                                                : operation->atom != DW_OP_stack_value)
            return false;
    }
    *result = values[MAX(count, 1) - 1];
    return count > 0;
}

static inline bool restore(Walk *walk, const RegisterRule *rule, uint64_t *value)
{
    if (!rule->operations)
        return read_word(walk, walk->cfa + (uint64_t)rule->offset, value);
    const uint8_t last = rule->operations[rule->operation_count - 1].atom;
    return evaluate(walk, rule, value) &&
           (last == DW_OP_stack_value || last == DW_OP_regx || read_word(walk, *value, value));
}

static bool step_by_rule(Walk *walk, const FrameRule *rule)
{
    if (!rule->cfa.operations)
        walk->cfa = walk->registers[rule->cfa.number] + (uint64_t)rule->cfa.offset;
    else if (!evaluate(walk, &rule->cfa, &walk->cfa))
        return false;

    uint64_t values[MAX_REGISTERS];
    for (size_t i = 0; i < rule->saved_count; i++) {
        const RegisterRule *saved = &rule->saved[i];
        if (restore(walk, saved, &values[i]))
            continue;
        if (saved->number == rule->return_register)
            return false;
        /* In an epilogue, the rule still points to where a register has been popped from. */
        values[i] = walk->registers[saved->number];
    }
    walk->registers[walk->architecture->stack_pointer] = walk->cfa;
    for (size_t i = 0; i < rule->saved_count; i++)
        walk->registers[rule->saved[i].number] = values[i];
    walk->registers[walk->architecture->program_counter] = walk->registers[rule->return_register];
    return true;
}

/* Generated code has no rules, but mostly keeps a frame pointer. */
static bool step_by_frame_pointer(Walk *walk)
{
    const Architecture *architecture = walk->architecture;
    uint64_t *registers = walk->registers;
    const uint64_t frame = registers[architecture->frame_pointer];
    if (frame < registers[architecture->stack_pointer])
        return false;
    registers[architecture->stack_pointer] = frame + 2 * architecture->word_bytes;
    return read_word(walk, frame, &registers[architecture->frame_pointer]) &&
           read_word(walk, frame + architecture->word_bytes,
                     &registers[architecture->program_counter]);
}

/* Whole stacks. */

enum { CACHE_BITS = 14 };

typedef struct {
    uint64_t version;
    uint64_t address;
    const FrameRule *rule;
} CachedRule;

struct Unwinder {
    const SymbolSearch *search;
    GHashTable *rules; /* from a Binary to its FrameRules */
    CachedRule cache[1 << CACHE_BITS];
};

/* False if no code is at `address`. `rule` is set to NULL for code that has none. */
static bool find_rule(Unwinder *unwinder, const AddressSpace *space, uint64_t version,
                      const Architecture *architecture, uint64_t address, const FrameRule **rule)
{
    CachedRule *cached =
        &unwinder->cache[(address ^ version << 48) * 0x9E3779B97F4A7C15U >> (64 - CACHE_BITS)];
    if (cached->address != address || cached->version != version) {
        const Mapping *mapping = address_space_find(space, address);
        if (!mapping)
            return false;
        FrameRules *rules = g_hash_table_lookup(unwinder->rules, mapping->binary);
        if (!rules) {
            rules = frame_rules_read(unwinder->search, &mapping->binary->identity,
                                     architecture->register_count);
            g_hash_table_insert(unwinder->rules, (Binary *)mapping->binary, rules);
        }
        *cached = (CachedRule){version, address, frame_rules_find(rules, address + mapping->bias)};
    }
    *rule = cached->rule;
    return true;
}

/* The ABI has the outermost frame clear the frame pointer, but any function that keeps none may
 * hold a zero there too. So that counts only in the code that a process starts in. */
static UnwindEnd end_without_rule(const Unwinder *unwinder, const AddressSpace *space,
                                  uint64_t address)
{
    const Mapping *mapping = address_space_find(space, address);
    const FrameRules *rules = g_hash_table_lookup(unwinder->rules, mapping->binary);
    return frame_rules_is_at_entry(rules, address + mapping->bias) ? UNWIND_COMPLETE : UNWIND_LOST;
}

UnwindEnd unwind(Unwinder *unwinder, const AddressSpace *space, uint64_t version,
                 const ThreadState *thread, uint64_t *addresses, size_t *count)
{
    const Architecture *architecture = thread->architecture;
    Walk walk = {
        architecture, thread->stack, thread->registers[architecture->stack_pointer], {0}, 0, false};
    memcpy(walk.registers, thread->registers, sizeof walk.registers);
    const uint64_t *counter = &walk.registers[architecture->program_counter];
    const uint64_t *stack_pointer = &walk.registers[architecture->stack_pointer];
    const size_t capacity = *count;
    *count = 0;
    const FrameRule *rule = NULL;
    for (bool is_return = false; *count < capacity;) {
        const uint64_t instruction = *counter - is_return;
        const bool came_by_rule = rule != NULL;
        const bool is_code = find_rule(unwinder, space, version, architecture, instruction, &rule);
        if (is_code || *count == 0) {
            addresses[*count] = instruction + (*count > 0);
            ++*count;
        }
        if (!is_code)
            return *counter == 0 && came_by_rule ? UNWIND_COMPLETE : UNWIND_LOST;
        if (rule && rule->is_outermost)
            return UNWIND_COMPLETE;
        if (!rule && walk.registers[architecture->frame_pointer] == 0)
            return end_without_rule(unwinder, space, instruction);

        const uint64_t old_counter = *counter;
        const uint64_t old_stack_pointer = *stack_pointer;
        if (!(rule ? step_by_rule(&walk, rule) : step_by_frame_pointer(&walk)))
            return walk.is_out_of_stack ? UNWIND_OUT_OF_STACK : UNWIND_LOST;
        if (*counter == old_counter && *stack_pointer == old_stack_pointer)
            return UNWIND_LOST;
        is_return = !rule || !rule->is_signal;
    }
    return UNWIND_LOST;
}

Unwinder *unwinder_new(const SymbolSearch *search)
{
    Unwinder *unwinder = g_new0(Unwinder, 1);
    unwinder->search = search;
    unwinder->rules = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)frame_rules_free);
    return unwinder;
}

void unwinder_free(Unwinder *unwinder)
{
    g_hash_table_unref(unwinder->rules);
    g_free(unwinder);
}
