#include "analysis/groups/regroup.h"
#include "tests/support.h"

static void prefixes_follow_each_kind_of_name(void **state)
{
    static const char *const cases[][2] = {
        {"ext4_mark_inode_dirty", "ext4_*"},
        {"__ext4_journal_start", "ext4_*"},
        {"sys_enter_read", "sys_enter_*"},
        {"sys_exit_read", "sys_exit_*"},
        {"sys_read", "sys_*"},
        {"sched:sched_switch", "sched:*"},
        {"my_space::Index<a::b>::find", "my_space::*"},
        {"libc.so.1`read_all", "libc.so.1`*"},
        {"runtime.mallocgc", "runtime.*"},
        {"net/http.(*conn).serve", "net/http.*"},
        {"cpu_core/cycles/", "cpu_core/*"},
        {"load_page (app/pages.py:3)", "load_*"},
        {"kfree", "kfree"},
        {"___", "___"},
        {"[0.5, 1)", "[0.5, 1)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *group = group_by_prefix(cases[i][0]);
        assert_string_equal(group, cases[i][1]);
    }
}

static void code_with_no_module_goes_by_its_kind(void **state)
{
    assert_string_equal(group_by_module(&(Symbol){"f", .module = "ext4", .kind = KIND_KERNEL}),
                        "ext4");
    assert_string_equal(group_by_module(&(Symbol){"f", .kind = KIND_KERNEL}), "[kernel]");
    assert_string_equal(group_by_module(&(Symbol){"f", .kind = KIND_JIT}), "[unknown]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prefixes_follow_each_kind_of_name),
        cmocka_unit_test(code_with_no_module_goes_by_its_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
