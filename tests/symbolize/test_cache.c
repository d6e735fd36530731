#include "symbolize/cache.h"
#include "tests/support.h"

static unsigned cleared_count;

static void count_clearing(gpointer value)
{
    cleared_count++;
}

/* How often the entry has been used, with this time. */
static int use(SymbolCache *cache, const char *key)
{
    CacheEntry *entry = symbol_cache_hold(cache, key, sizeof(int), count_clearing);
    const int count = ++*(int *)cache_entry_lock(entry);
    cache_entry_unlock(entry);
    cache_entry_release(entry);
    return count;
}

static void only_what_recent_inputs_used_is_kept(void **state)
{
    g_autoptr(SymbolCache) cache = symbol_cache_new();
    CacheEntry *held = symbol_cache_hold(cache, "held", sizeof(int), count_clearing);
    for (int run = 1; run <= 100; run++) {
        assert_int_equal(use(cache, "libc"), run);
        assert_int_equal(use(cache, number_printf("build %d", run).text), 1);
        symbol_cache_age(cache, 1);
    }
    assert_int_equal(cleared_count, 98);
    assert_int_equal(use(cache, "build 99"), 2);
    cache_entry_release(held);
}

static void without_a_cache_nothing_is_kept(void **state)
{
    assert_int_equal(use(NULL, "libc"), 1);
    assert_int_equal(use(NULL, "libc"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_recent_inputs_used_is_kept),
        cmocka_unit_test(without_a_cache_nothing_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
