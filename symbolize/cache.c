#include "symbolize/cache.h"

#include <pthread.h>
#include <stdbool.h>

struct SymbolCache {
    pthread_mutex_t lock;
    GHashTable *entries; /* CacheEntry, by key */
};

struct CacheEntry {
    SymbolCache *cache; /* or NULL */
    unsigned holders;   /* under the cache's lock, as is the next */
    unsigned age;       /* how many inputs have ended since it was last held */

    pthread_mutex_t lock;
    void *value;
    GDestroyNotify clear;
};

static CacheEntry *new_entry(SymbolCache *cache, size_t size, GDestroyNotify clear)
{
    CacheEntry *entry = g_new(CacheEntry, 1);
    *entry = (CacheEntry){cache, 0, 0, PTHREAD_MUTEX_INITIALIZER, g_malloc0(size), clear};
    return entry;
}

static void free_entry(gpointer data)
{
    CacheEntry *entry = data;
    entry->clear(entry->value);
    g_free(entry->value);
    g_free(entry);
}

SymbolCache *symbol_cache_new(void)
{
    SymbolCache *cache = g_new(SymbolCache, 1);
    *cache = (SymbolCache){PTHREAD_MUTEX_INITIALIZER,
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_entry)};
    return cache;
}

void symbol_cache_free(SymbolCache *cache)
{
    g_hash_table_unref(cache->entries);
    g_free(cache);
}

void symbol_cache_age(SymbolCache *cache, unsigned kept_inputs)
{
    pthread_mutex_lock(&cache->lock);
    GHashTableIter each;
    g_hash_table_iter_init(&each, cache->entries);
    for (gpointer value = NULL; g_hash_table_iter_next(&each, NULL, &value);) {
        CacheEntry *entry = value;
        if (entry->holders == 0 && entry->age++ > kept_inputs)
            g_hash_table_iter_remove(&each);
    }
    pthread_mutex_unlock(&cache->lock);
}

CacheEntry *symbol_cache_hold(SymbolCache *cache, const char *key, size_t size,
                              GDestroyNotify clear)
{
    if (!cache)
        return new_entry(NULL, size, clear);
    pthread_mutex_lock(&cache->lock);
    CacheEntry *entry = g_hash_table_lookup(cache->entries, key);
    if (!entry) {
        entry = new_entry(cache, size, clear);
        g_hash_table_insert(cache->entries, g_strdup(key), entry);
    }
    entry->holders++;
    entry->age = 0;
    pthread_mutex_unlock(&cache->lock);
    return entry;
}

void cache_entry_release(CacheEntry *entry)
{
    SymbolCache *cache = entry->cache;
    if (!cache) {
        free_entry(entry);
        return;
    }
    pthread_mutex_lock(&cache->lock);
    entry->holders--;
    pthread_mutex_unlock(&cache->lock);
}

void *cache_entry_lock(CacheEntry *entry)
{
    pthread_mutex_lock(&entry->lock);
    return entry->value;
}

void cache_entry_unlock(CacheEntry *entry)
{
    pthread_mutex_unlock(&entry->lock);
}
