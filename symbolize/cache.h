/* Keeps what was loaded from a file for the next recording that needs the same file. Loading the C
 * library's DWARF takes longer than reading a short recording does.
 *
 * Each recording still looks for its own files, so no result depends on what is kept here. Any
 * thread may use a cache. */
#pragma once

#include <glib.h>

typedef struct SymbolCache SymbolCache;

SymbolCache *symbol_cache_new(void);

/* Once all its entries have been released. */
void symbol_cache_free(SymbolCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SymbolCache, symbol_cache_free)

/* To be called after each input. It drops what neither that nor the `kept_inputs` before it used,
 * so that a hundred builds of a program are not all held. */
void symbol_cache_age(SymbolCache *cache, unsigned kept_inputs);

typedef struct CacheEntry CacheEntry;

/* The entry that `key` names, with a value of `size` bytes that is all zeros at first. `clear`
 * frees what the value holds. If `cache` is NULL, the entry is the caller's alone. */
CacheEntry *symbol_cache_hold(SymbolCache *cache, const char *key, size_t size,
                              GDestroyNotify clear);
void cache_entry_release(CacheEntry *entry);

/* Returns the value, which one thread at a time may use, as libelf and libdw demand. */
void *cache_entry_lock(CacheEntry *entry);
void cache_entry_unlock(CacheEntry *entry);
