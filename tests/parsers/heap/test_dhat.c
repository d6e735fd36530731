#include "tests/parsers/changed_fixture.h"
#include "tests/parsers/json/json_inputs.h"

static void each_measure_is_an_exact_metric(void **state)
{
    assert_fixture_metric("dhat/bakery.json", "blocks", 4, "blocks");
    assert_fixture_metric("dhat/bakery.json", "peak", 3000, UNIT_BYTES);
    assert_fixture_metric("dhat/bakery.json", "end", 4, UNIT_BYTES);
    g_autoptr(Profile) profile = read_fixture("dhat/bakery.json", (ReadOptions){0});
    assert_metrics(profile, "allocated blocks peak end reads writes");
    assert_true(profile->metric.is_exact);
    assert_string_equal(fact_of(profile, "Command"), "./bakery");
    assert_int_equal(symbol_called(profile, "stock")->line, 3);
}

static void a_stack_that_ends_short_of_a_root_is_truncated(void **state)
{
    assert_json_reads_as(
        "{'dhatFileVersion':2,'bsu':'units','pps':[{'tb':5,'fs':[1,2]},{'tb':7,'fs':[2,3]}],"
        "'ftbl':['[root]','0x10: f(int (*)(char)) (a.cc:1)','0x20: mill::g (b.rs:2:9)',"
        "'0x30: ??\?','0x40: unused']}",
        "dhat", "[truncated];mill::g;f(int (*)(char)) 5\n[unknown];mill::g 7\n");
}

static void damage_is_refused(void **state)
{
    assert_changed_fixture_refused("dhat/bakery.json", "[1,2,3]", "[1,2,7]", "“ftbl” lacks");
    assert_changed_fixture_refused("dhat/bakery.json", "9000", "-9000", "negative");
    assert_changed_fixture_refused("dhat/bakery.json", "Version\":2", "Version\":3", "version");
    assert_fixture_survives_damage("dhat/bakery.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_measure_is_an_exact_metric),
        cmocka_unit_test(a_stack_that_ends_short_of_a_root_is_truncated),
        cmocka_unit_test(damage_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
