#include "symbolize/elf_symbols.h"

typedef struct {
    Elf *elf;
    Elf_Data *entries; /* NULL if the file has no such table */
    size_t strings;
} SymbolSection;

static SymbolSection symbol_section(const ElfFile *file, const char *name)
{
    GElf_Shdr header = {0};
    Elf_Data *entries = elf_getdata(elf_file_section(file, name, &header), NULL);
    return (SymbolSection){file->elf, entries, header.sh_link};
}

/* Sets `symbol` too. NULL past the end of the table. */
static const char *symbol_at(const SymbolSection *section, size_t index, GElf_Sym *symbol)
{
    if (index > INT_MAX || !gelf_getsym(section->entries, (int)index, symbol))
        return NULL;
    const char *name = elf_strptr(section->elf, section->strings, symbol->st_name);
    return name ? name : "";
}

/* Of the names at one address, perf prefers in turn: one with a size, one with a type, one that is
 * not weak, a global one, fewer leading underscores, and the longer name. */
static uint32_t alias_rank(const GElf_Sym *symbol, Span name)
{
    const int binding = GELF_ST_BIND(symbol->st_info);
    uint32_t rank = symbol->st_size > 0;
    rank = rank << 1 | (GELF_ST_TYPE(symbol->st_info) != STT_NOTYPE);
    rank = rank << 1 | (binding != STB_WEAK);
    rank = rank << 1 | (binding == STB_GLOBAL);
    rank = rank << 8 | (UINT8_MAX - (uint32_t)MIN(strspn(name.data, "_"), UINT8_MAX));
    return rank << 16 | (uint32_t)MIN(name.length, UINT16_MAX);
}

/* Sets `home` to the symbol's section. Arm marks code and data with labels such as `$x`. */
static bool names_code(Elf *elf, const GElf_Sym *symbol, const char *name, GElf_Shdr *home)
{
    const int type = GELF_ST_TYPE(symbol->st_info);
    return (type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && name[0] != '$')) &&
           name[0] != '\0' && gelf_getshdr(elf_getscn(elf, symbol->st_shndx), home) &&
           (home->sh_flags & SHF_EXECINSTR);
}

/* A symbol with no size is taken to reach the next one only if the table `lists_all`, as .symtab
 * does. In .dynsym it would cover the static functions that follow it. */
static void read_section(const SymbolSection *section, bool lists_all, FunctionTable *table)
{
    GElf_Sym symbol;
    GElf_Shdr home;
    const char *text = NULL;
    for (size_t i = 0; (text = symbol_at(section, i, &symbol)); i++) {
        if (!names_code(section->elf, &symbol, text, &home))
            continue;
        const Span name = span_of(text);
        const bool is_open = lists_all && symbol.st_size == 0;
        const Range range = {
            .start = symbol.st_value,
            .end = is_open ? home.sh_addr + home.sh_size : symbol.st_value + symbol.st_size,
            .rank = alias_rank(&symbol, name),
            .is_open = is_open,
        };
        function_table_add(table, range, (FunctionName){.name = name});
    }
}

/* The PLT. Each entry jumps through a slot, and the slot's relocation names the function. */

typedef struct {
    uint64_t address; /* first, since it is the key */
    const char *function;
} Slot;

/* A slot that is filled by running a resolver, as for the C library's strlen, has no symbol. */
static const char *resolved_by(const SymbolSection *symbols, uint64_t resolver)
{
    GElf_Sym symbol;
    const char *best = "";
    const char *name = NULL;
    for (size_t i = 0; (name = symbol_at(symbols, i, &symbol)); i++) {
        if (symbol.st_value == resolver && GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC &&
            (!*best || strspn(name, "_") < strspn(best, "_")))
            best = name;
    }
    return best;
}

static void read_slots(const ElfFile *file, const char *section, GHashTable *slots)
{
    enum { MAX_RESOLVERS = 256 };
    const SymbolSection symbols = symbol_section(file, ".dynsym");
    Elf_Data *relocations = elf_getdata(elf_file_section(file, section, NULL), NULL);
    size_t resolver_count = 0;
    GElf_Rela relocation;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
        const uint64_t type = GELF_R_TYPE(relocation.r_info);
        const char *name = NULL;
        if (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_AARCH64_JUMP_SLOT)
            name = symbol_at(&symbols, GELF_R_SYM(relocation.r_info), &symbol);
        else if (type == R_X86_64_IRELATIVE && resolver_count++ < MAX_RESOLVERS)
            name = resolved_by(&symbols, (uint64_t)relocation.r_addend);
        if (name && *name)
            g_hash_table_add(slots, g_memdup2(&(Slot){relocation.r_offset, name}, sizeof(Slot)));
    }
}

static uint32_t little_endian_word(const char *bytes)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

/* The slot through which `entry`, at `address`, jumps; or 0. */
typedef uint64_t (*SlotDecoder)(Span entry, uint64_t address);

/* `jmp *offset(%rip)`, after any `endbr64` and `bnd`. */
static uint64_t slot_of_x86_64(Span entry, uint64_t address)
{
    enum { JUMP_BYTES = 6 };
    size_t at = span_starts_with(entry, "\xf3\x0f\x1e\xfa") ? 4 : 0;
    at += span_starts_with(span_after(entry, at), "\xf2");
    const Span jump = span_after(entry, at);
    if (jump.length < JUMP_BYTES || !span_starts_with(jump, "\xff\x25"))
        return 0;
    return address + at + JUMP_BYTES + (uint64_t)(int32_t)little_endian_word(jump.data + 2);
}

/* `adrp x16, page` and `ldr x17, [x16, offset]`. */
static uint64_t slot_of_aarch64(Span entry, uint64_t address)
{
    if (entry.length < 8)
        return 0;
    const uint32_t adrp = little_endian_word(entry.data);
    const uint32_t ldr = little_endian_word(entry.data + 4);
    if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
        return 0;
    const uint64_t pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);
    const uint64_t sign = 1 << 20;
    return ((address >> 12) + (pages ^ sign) - sign) * 4096 + (uint64_t)(ldr >> 10 & 0xfff) * 8;
}

static void read_plt(const ElfFile *file, const char *section, SlotDecoder decode,
                     GHashTable *slots, FunctionTable *table)
{
    GElf_Shdr header;
    if (!elf_file_section(file, section, &header))
        return;
    const Span code = elf_file_section_bytes(file, section);
    const size_t size = header.sh_entsize == 8 ? 8 : 16;
    for (size_t at = 0; at < code.length; at += size) {
        const uint64_t start = header.sh_addr + at;
        const uint64_t address = decode(span_head(span_after(code, at), size), start);
        const Slot *slot = g_hash_table_lookup(slots, &address);
        if (!slot)
            continue;
        char *name = g_strconcat(slot->function, "@plt", NULL);
        g_ptr_array_add(table->texts, g_bytes_new_take(name, strlen(name)));
        function_table_add(table, (Range){.start = start, .end = start + size, .rank = UINT32_MAX},
                           (FunctionName){.name = span_of(name)});
    }
}

static void read_plts(const ElfFile *file, FunctionTable *table)
{
    static const char *const sections[] = {".plt", ".plt.sec", ".plt.got"};
    GElf_Ehdr header;
    if (!gelf_getehdr(file->elf, &header) ||
        (header.e_machine != EM_X86_64 && header.e_machine != EM_AARCH64))
        return;
    const SlotDecoder decode = header.e_machine == EM_X86_64 ? slot_of_x86_64 : slot_of_aarch64;
    g_autoptr(GHashTable) slots = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    read_slots(file, ".rela.plt", slots);
    if (elf_file_section(file, ".plt.got", NULL))
        read_slots(file, ".rela.dyn", slots);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        read_plt(file, sections[i], decode, slots, table);
}

void elf_symbols_read(const ElfFile *file, FunctionTable *table)
{
    const SymbolSection all = symbol_section(file, ".symtab");
    const SymbolSection exported = symbol_section(file, ".dynsym");
    read_section(&all, true, table);
    read_section(&exported, false, table);
    read_plts(file, table);
}

uint64_t elf_symbols_address_of(const ElfFile *file, const char *name)
{
    const SymbolSection section = symbol_section(file, ".symtab");
    GElf_Sym symbol;
    const char *text = NULL;
    for (size_t i = 0; (text = symbol_at(&section, i, &symbol)); i++) {
        if (g_str_equal(text, name))
            return symbol.st_value;
    }
    return 0;
}
