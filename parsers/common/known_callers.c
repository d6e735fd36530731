#include "parsers/common/known_callers.h"

#include <stdatomic.h>

enum { SLOTS = 1 << 17 };

/* `check` is the key's hash xor `entry`, so a slot that is half written matches no key. */
struct KnownCallers {
    struct {
        _Atomic uint64_t check;
        _Atomic uint64_t entry; /* the upper half of the slot hash, then the node */
    } slots[SLOTS];
};

KnownCallers *known_callers_new(void)
{
    return g_new0(KnownCallers, 1);
}

/* Independent lanes keep the multiplier busy. */
enum { LANES = 4, STRIDE = LANES * sizeof(uint64_t) };

static inline uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 32);
}

static inline void mix_stride(uint64_t *lanes, const char *bytes)
{
    for (size_t i = 0; i < LANES; i++) {
        uint64_t word = 0;
        memcpy(&word, bytes + i * sizeof word, sizeof word);
        lanes[i] = mix(lanes[i], word);
    }
}

static inline void mix_text(uint64_t *lanes, Span text)
{
    lanes[0] = mix(lanes[0], text.length);
    for (; text.length >= STRIDE; text = (Span){text.data + STRIDE, text.length - STRIDE})
        mix_stride(lanes, text.data);
    char last[STRIDE] = {0};
    memcpy(last, text.data, text.length);
    mix_stride(lanes, last);
}

CallersKey callers_key(Span command, Span callers, uint32_t leaves)
{
    uint64_t lanes[LANES] = {1, 2, 3, 4};
    mix_text(lanes, command);
    mix_text(lanes, callers);
    CallersKey key = {.leaves = leaves};
    for (size_t i = 0; i < LANES; i++) {
        key.hash = mix(mix(key.hash, lanes[i]), 0);
        key.slot_hash = mix(mix(key.slot_hash, lanes[LANES - 1 - i]), 0);
    }
    return key;
}

static NodeId find_at(const KnownCallers *known, CallersKey key, size_t at)
{
    const uint64_t check = atomic_load_explicit(&known->slots[at].check, memory_order_relaxed);
    const uint64_t entry = atomic_load_explicit(&known->slots[at].entry, memory_order_relaxed);
    return (check ^ entry) == key.hash && entry >> 32 == key.slot_hash >> 32 ? (NodeId)entry : ROOT;
}

NodeId known_callers_find(const KnownCallers *known, CallersKey key)
{
    const NodeId found = find_at(known, key, key.slot_hash % SLOTS);
    return found != ROOT ? found : find_at(known, key, (key.slot_hash % SLOTS) ^ 1);
}

void known_callers_add(KnownCallers *known, CallersKey key, const CallTree *tree, NodeId stack)
{
    if (key.leaves == 0 || tree->exceeded)
        return;
    for (uint32_t i = 0; i < key.leaves; i++)
        stack = tree->nodes[stack].parent;
    size_t at = key.slot_hash % SLOTS;
    if (atomic_load_explicit(&known->slots[at].entry, memory_order_relaxed) != 0)
        at ^= 1;
    const uint64_t entry = key.slot_hash >> 32 << 32 | stack;
    atomic_store_explicit(&known->slots[at].check, key.hash ^ entry, memory_order_relaxed);
    atomic_store_explicit(&known->slots[at].entry, entry, memory_order_relaxed);
}
