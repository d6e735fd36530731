#include "model/symbols.h"

#include "model/limits.h"

enum { FIRST_SLOTS = 256, SLOTS_PER_SYMBOL = 2, MAX_PATH_BYTES = 4096 };

static void allocate(Symbols *symbols, uint32_t slot_count)
{
    symbols->items = g_renew(Symbol, symbols->items, slot_count / SLOTS_PER_SYMBOL);
    symbols->slots = g_new(SymbolSlot, slot_count);
    memset(symbols->slots, 0xFF, slot_count * sizeof(SymbolSlot));
    symbols->slot_mask = slot_count - 1;
}

Symbols *symbols_new(void)
{
    Symbols *symbols = g_new0(Symbols, 1);
    symbols->strings = g_string_chunk_new(16384);
    symbols->paths = g_hash_table_new(g_str_hash, g_str_equal);
    symbols->references = 1;
    allocate(symbols, FIRST_SLOTS);
    return symbols;
}

Symbols *symbols_share(Symbols *symbols)
{
    symbols->references++;
    return symbols;
}

void symbols_free(Symbols *symbols)
{
    if (--symbols->references > 0)
        return;
    g_hash_table_unref(symbols->paths);
    g_string_chunk_free(symbols->strings);
    g_free(symbols->slots);
    g_free(symbols->items);
    g_free(symbols);
}

static inline uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 29);
}

static inline uint64_t word_at(const char *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline uint32_t hash_words(uint64_t seed, Span name)
{
    uint64_t hash = seed + name.length;
    uint64_t last = 0;
    if (name.length >= sizeof last) {
        for (size_t at = 0; at + sizeof last < name.length; at += sizeof last)
            hash = mix(hash, word_at(name.data + at));
        last = word_at(span_end(name) - sizeof last);
    } else {
        for (size_t at = 0; at < name.length; at++)
            last = last << 8 | (unsigned char)name.data[at];
    }
    return (uint32_t)(mix(mix(hash, last), 0) >> 32);
}

uint32_t span_hash(uint32_t seed, Span text)
{
    return hash_words(mix(seed, 0), text);
}

/* Seeded by the table's address, so that a file cannot be made of colliding names in advance. */
static inline uint32_t hash_name(const Symbols *symbols, Span name)
{
    return hash_words((uintptr_t)symbols, name);
}

/* The slot that holds the first symbol of the name, or the empty one where it belongs. */
static inline SymbolSlot *find_slot(const Symbols *symbols, Span name, uint32_t hash,
                                    bool is_command)
{
    for (uint32_t at = hash;; at++) {
        SymbolSlot *slot = &symbols->slots[at & symbols->slot_mask];
        if (slot->id == NO_SYMBOL)
            return slot;
        const Symbol *symbol = &symbols->items[slot->id];
        if (slot->hash == hash && symbol->namesake == slot->id &&
            (symbol->kind == KIND_COMMAND) == is_command && span_equals(symbol_name(symbol), name))
            return slot;
    }
}

static void grow(Symbols *symbols)
{
    g_autofree SymbolSlot *old = symbols->slots;
    const uint32_t old_count = symbols->slot_mask + 1;
    allocate(symbols, old_count * 2);
    for (uint32_t i = 0; i < old_count; i++) {
        if (old[i].id == NO_SYMBOL)
            continue;
        uint32_t at = old[i].hash;
        while (symbols->slots[at & symbols->slot_mask].id != NO_SYMBOL)
            at++;
        symbols->slots[at & symbols->slot_mask] = old[i];
    }
}

static const char *limit_passed(const Symbols *symbols, Span name)
{
    if (name.length > LIMIT_NAME_BYTES)
        return "a name is longer than the limit of 1 MiB";
    if (symbols->bytes + name.length > LIMIT_ALL_NAMES_BYTES)
        return "the names together are longer than the limit of 512 MiB";
    return symbols->count >= LIMIT_NAMES ? "there are more names than the limit of 8 million"
                                         : NULL;
}

/* Few modules and files serve many frames, so each is stored once. */
static const char *store_path(Symbols *symbols, Span path)
{
    if (path.length == 0)
        return NULL;
    char copy[MAX_PATH_BYTES + 1];
    memcpy(copy, path.data, path.length);
    copy[path.length] = '\0';
    const char *stored = g_hash_table_lookup(symbols->paths, copy);
    if (!stored) {
        stored = g_string_chunk_insert(symbols->strings, copy);
        g_hash_table_add(symbols->paths, (gpointer)stored);
        symbols->bytes += path.length;
    }
    return stored;
}

/* As much of a path as is stored. */
static Span storable(Span path)
{
    return path.length ? span_head(path, strnlen(path.data, MIN(path.length, MAX_PATH_BYTES)))
                       : path;
}

static SymbolId add(Symbols *symbols, SymbolSlot *slot, uint32_t hash, Frame frame,
                    SymbolId namesake)
{
    const char *limit = limit_passed(symbols, frame.name);
    if (limit) {
        symbols->exceeded = limit;
        if (symbols->count > 0)
            return 0;
        frame.name.length = 0; /* Callers still need an id that they can look up. */
    }
    const SymbolId id = symbols->count++;
    const bool is_first = namesake == NO_SYMBOL;
    symbols->bytes += is_first ? frame.name.length : 0;
    symbols->items[id] = (Symbol){
        .name = is_first ? g_string_chunk_insert_len(symbols->strings, frame.name.data,
                                                     (gssize)frame.name.length)
                         : symbols->items[namesake].name,
        .length = (uint32_t)frame.name.length,
        .kind = frame.kind,
        .module = store_path(symbols, storable(frame.module)),
        .file = store_path(symbols, storable(frame.file)),
        .line_file = store_path(symbols, storable(frame.line_file)),
        .line = frame.line,
        .namesake = is_first ? id : namesake,
        .is_inlined = frame.is_inlined,
    };
    *slot = (SymbolSlot){hash, id};
    if (symbols->count * SLOTS_PER_SYMBOL > symbols->slot_mask)
        grow(symbols);
    return id;
}

SymbolId symbols_intern(Symbols *symbols, Span name, FrameKind kind)
{
    const uint32_t hash = hash_name(symbols, name);
    SymbolSlot *slot = find_slot(symbols, name, hash, kind == KIND_COMMAND);
    return slot->id != NO_SYMBOL
               ? slot->id
               : add(symbols, slot, hash, (Frame){.name = name, .kind = kind}, NO_SYMBOL);
}

static bool has_place(const Symbol *symbol, const Frame *frame)
{
    return symbol->line == frame->line && symbol->is_inlined == frame->is_inlined &&
           symbol_text_is(symbol->module, frame->module) &&
           symbol_text_is(symbol->file, frame->file) &&
           symbol_text_is(symbol->line_file, frame->line_file);
}

/* A name may have thousands of frames, so all but its first are hashed by their place too. */
static SymbolId intern_namesake(Symbols *symbols, Frame frame, SymbolId namesake)
{
    frame.module = storable(frame.module);
    frame.file = storable(frame.file);
    frame.line_file = storable(frame.line_file);
    uint64_t place = mix((uint64_t)namesake << 1 | frame.is_inlined, (uint64_t)frame.line << 32);
    place = mix(mix(place, hash_name(symbols, frame.module)), hash_name(symbols, frame.file));
    const uint32_t hash = (uint32_t)(mix(place, hash_name(symbols, frame.line_file)) >> 32);
    for (uint32_t at = hash;; at++) {
        SymbolSlot *slot = &symbols->slots[at & symbols->slot_mask];
        if (slot->id == NO_SYMBOL)
            return add(symbols, slot, hash, frame, namesake);
        const Symbol *symbol = &symbols->items[slot->id];
        if (slot->hash == hash && symbol->namesake == namesake && has_place(symbol, &frame))
            return slot->id;
    }
}

SymbolId symbols_intern_frame(Symbols *symbols, const Frame *frame)
{
    const uint32_t hash = hash_name(symbols, frame->name);
    SymbolSlot *slot = find_slot(symbols, frame->name, hash, frame->kind == KIND_COMMAND);
    if (slot->id == NO_SYMBOL)
        return add(symbols, slot, hash, *frame, NO_SYMBOL);
    return has_place(&symbols->items[slot->id], frame) ? slot->id
                                                       : intern_namesake(symbols, *frame, slot->id);
}

SymbolId symbols_find(const Symbols *symbols, Span name, bool is_command)
{
    return find_slot(symbols, name, hash_name(symbols, name), is_command)->id;
}

void symbols_find_quickly(const Symbols *symbols, const Span *names, size_t count, SymbolId *ids)
{
    const SymbolSlot *slots = symbols->slots;
    uint32_t hashes[SYMBOLS_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_name(symbols, names[i]);
        __builtin_prefetch(&slots[hashes[i] & symbols->slot_mask]);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t at = hashes[i] & symbols->slot_mask;
        while (slots[at].hash != hashes[i] && slots[at].id != NO_SYMBOL)
            at = (at + 1) & symbols->slot_mask;
        ids[i] = slots[at].id;
        if (ids[i] != NO_SYMBOL)
            __builtin_prefetch(&symbols->items[ids[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        if (ids[i] != NO_SYMBOL)
            __builtin_prefetch(symbols->items[ids[i]].name);
    }
    for (size_t i = 0; i < count; i++) {
        const Symbol *symbol = ids[i] != NO_SYMBOL ? &symbols->items[ids[i]] : NULL;
        if (symbol && (symbol->kind == KIND_COMMAND || symbol->namesake != ids[i] ||
                       !span_equals(symbol_name(symbol), names[i])))
            ids[i] = NO_SYMBOL;
    }
}

void symbols_describe(Symbols *symbols, SymbolId id, FrameKind kind, Span module)
{
    Symbol *symbol = &symbols->items[id];
    if (symbol->kind == KIND_UNSTATED && kind != KIND_COMMAND)
        symbol->kind = kind;
    if (!symbol->module)
        symbol->module = store_path(symbols, storable(module));
}

void symbols_qualify(Symbols *symbols, SymbolId id, Span qualifier)
{
    symbols->items[id].qualifier = store_path(symbols, storable(qualifier));
}

Frame symbol_frame(const Symbol *symbol)
{
    return (Frame){
        .name = symbol_name(symbol),
        .module = span_of(symbol->module ? symbol->module : ""),
        .file = span_of(symbol->file ? symbol->file : ""),
        .line_file = span_of(symbol->line_file ? symbol->line_file : ""),
        .line = symbol->line,
        .kind = symbol->kind,
        .is_inlined = symbol->is_inlined,
    };
}

SymbolId symbols_intern_like(Symbols *symbols, Span name, Symbol like)
{
    Frame frame = symbol_frame(&like);
    frame.name = name;
    const SymbolId id = symbols_intern_frame(symbols, &frame);
    symbols_describe(symbols, id, like.kind, SPAN(""));
    if (like.qualifier)
        symbols_qualify(symbols, id, span_of(like.qualifier));
    return id;
}

const char *kind_name(FrameKind kind)
{
    static const char *const names[KIND_COUNT] = {
        [KIND_UNSTATED] = "other",
        [KIND_KERNEL] = "kernel",
        [KIND_PROGRAM] = "program",
        [KIND_LIBRARY] = "library",
        [KIND_JIT] = "JIT",
        [KIND_NO_SYMBOL] = "no symbol",
        [KIND_COMMAND] = "command",
        [KIND_PLACEHOLDER] = "not known",
        [KIND_ASLEEP] = "asleep",
        [KIND_ON_DISK] = "on disk",
        [KIND_RUNNABLE] = "waiting for a CPU",
    };
    return names[kind];
}

uint32_t name_stable_hash(const char *name)
{
    uint64_t hash = 0;
    for (const char *at = name; *at; at++)
        hash = mix(hash, (unsigned char)*at);
    return (uint32_t)(mix(hash, 0) >> 32);
}

SymbolId *symbols_identity(const Symbols *symbols)
{
    SymbolId *ids = g_new(SymbolId, symbols->count + 1);
    for (SymbolId id = 0; id < symbols->count; id++)
        ids[id] = id;
    return ids;
}
