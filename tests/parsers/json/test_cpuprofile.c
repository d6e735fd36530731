#include "tests/parsers/json/json_inputs.h"

#define NODE(id, name, more) "{'id':" #id ",'callFrame':{'functionName':'" name "'}" more "}"
#define NODES                                                                                      \
    "'nodes':[" NODE(1, "(root)", ",'children':[2]") "," NODE(                                     \
        2, "main", ",'hitCount':1,'children':[7]") "," NODE(7, "work", ",'hitCount':2") "]"
#define TIMED "'samples':[2,7,7],'timeDeltas':[9000,100,300]"
#define FOLDED "main 100\nmain;work 500\n"

static void a_sample_lasts_until_the_next(void **state)
{
    g_autoptr(Profile) profile = read_json("{" NODES "," TIMED "}", (ReadOptions){0});
    assert_folded(profile, FOLDED);
    assert_string_equal(profile->metric.unit, UNIT_MICROSECONDS);
    assert_near(profile->samples, 3, 0);
}

static void late_samples_are_put_in_order(void **state)
{
    assert_json_reads_as("{" NODES ",'samples':[2,7,7],'timeDeltas':[9000,400,-300]}", "cpuprofile",
                         FOLDED);
}

static void time_selects_samples(void **state)
{
    g_autoptr(Profile) profile = read_json("{" NODES "," TIMED "}", window(0.0001, 0.0004));
    assert_folded(profile, "main;work 300\n");
    assert_near(profile->samples, 1, 0);
}

static void without_times_samples_or_hits_are_counted(void **state)
{
    assert_json_reads_as("{" NODES ",'samples':[7,7,7]}", "cpuprofile", "main;work 3\n");
    assert_json_reads_as("{" NODES "}", "cpuprofile", "main 1\nmain;work 2\n");
    assert_json_reads_as(
        "{'head':{'functionName':'(root)','children':[{'functionName':'f','hitCount':4}]}}",
        "cpuprofile", "f 4\n");
}

static void nodes_may_name_their_parents_in_any_order(void **state)
{
    assert_json_reads_as("{'nodes':[" NODE(7, "work", ",'parent':2") "," NODE(
                             2, "main", ",'parent':1") "," NODE(1, "(root)", "") "]," TIMED "}",
                         "cpuprofile", FOLDED);
}

static void what_surrounds_the_profile_changes_nothing(void **state)
{
    assert_json_reads_as("{'profile':{" NODES "," TIMED "}}", "cpuprofile", FOLDED);
    assert_json_reads_as("{'id':3,'result':{'profile':{" NODES "," TIMED "}}}", "cpuprofile",
                         FOLDED);
    assert_json_reads_as("\xEF\xBB\xBF {\r\n" NODES ",\r\n" TIMED "\r\n}\r\n", "cpuprofile",
                         FOLDED);
    assert_json_reads_as("Here it is:\n{" NODES "," TIMED "}\nThanks.\n", "cpuprofile", FOLDED);
    assert_json_reads_as("```json\n{" NODES "," TIMED "}\n```\n", "cpuprofile", FOLDED);
}

static void frames_have_places_kinds_and_modules(void **state)
{
    g_autoptr(Profile) profile = read_json(
        "{'nodes':[{'id':1,'children':[2],'callFrame':{'functionName':'','lineNumber':11,"
        "'url':'https://example.org/js/app.js?v=2'}},"
        "{'id':2,'hitCount':1,'callFrame':{'functionName':'read \\u00e9 \\']}','url':'node:fs'}}]}",
        (ReadOptions){0});
    assert_folded(profile, "(anonymous) app.js:12;read é \"]} 1\n");
    assert_string_equal(symbol_called(profile, "(anonymous) app.js:12")->module, "app.js");
    assert_int_equal(symbol_called(profile, "(anonymous) app.js:12")->kind, KIND_PROGRAM);
    assert_string_equal(symbol_called(profile, "(anonymous) app.js:12")->file,
                        "https://example.org/js/app.js");
    assert_int_equal(symbol_called(profile, "(anonymous) app.js:12")->line, 0);
    assert_string_equal(symbol_called(profile, "read é \"]}")->file, "node:fs");
}

static double self_on_line(const Profile *profile, uint32_t line)
{
    double self = 0;
    for (NodeId node = 1; node < profile->tree->count; node++)
        self += profile_frame(profile, node)->line == line ? profile_node(profile, node)->self : 0;
    return self;
}

static void lines_share_a_node_by_their_ticks(void **state)
{
    const char *text =
        "{'nodes':[{'id':1,'callFrame':{'functionName':'sum','url':'file:///my%20shop/a.js',"
        "'lineNumber':2},'positionTicks':[{'line':14,'ticks':3},{'line':15,'ticks':1}]}],"
        "'samples':[1,1,1,1],'timeDeltas':[0,10,10,10]}";
    g_autoptr(Profile) profile = read_json(text, (ReadOptions){.keeps_lines = true});
    assert_near(self_on_line(profile, 14), 30, 0);
    assert_near(self_on_line(profile, 15), 10, 0);
    assert_string_equal(symbol_called(profile, "sum")->file, "/my shop/a.js");
}

#define HEAP_NODE(name, size, children)                                                            \
    "{'children':[" children "],'callFrame':{'functionName':'" name "'},'selfSize':" #size "}"

static void a_heap_profile_has_bytes(void **state)
{
    g_autoptr(Profile) profile = read_json(
        "{'head':" HEAP_NODE(
            "(root)", 0,
            HEAP_NODE(
                "main", 16,
                HEAP_NODE("grow", 4096, ""))) ",'samples':[{'size':4096,'nodeId':3,'ordinal':1}]}",
        (ReadOptions){0});
    assert_string_equal(profile->input->format, "heapprofile");
    assert_string_equal(profile->metric.unit, UNIT_BYTES);
    assert_folded(profile, "main 16\nmain;grow 4096\n");
    assert_json_refused("{'head':" HEAP_NODE("main", -1, "") "}", "selfSize");
    assert_json_refused("{'head':" HEAP_NODE("main", 1, ""), "cut off");
}

static void the_nodes_may_come_after_the_head_of_the_input(void **state)
{
    g_autoptr(GString) text = repeat(g_string_new("{'samples':[\n"), "7,\n", 399999);
    g_string_append(text, "7]," NODES "}");
    assert_json_reads_as(text->str, "cpuprofile", "main;work 400000\n");
}

static void a_sample_with_no_node_is_a_warning(void **state)
{
    g_autoptr(Profile) profile = read_json("{" NODES ",'samples':[7,99]}", (ReadOptions){0});
    assert_folded(profile, "[unknown] 1\nmain;work 1\n");
    assert_non_null(find_note(profile, NOTE_DAMAGE, "1 sample"));
}

static void damage_is_an_error(void **state)
{
    static const char *const cases[][2] = {
        {"{'nodes':[" NODE(1, "a", ",'children':[2]") "," NODE(2, "b", ",'children':[1]") "]}",
         "cycle"},
        {"{'nodes':[" NODE(1, "a", ",'parent':1") "]}", "cycle"},
        {"{'nodes':[" NODE(1, "a", ",'children':[2,3]") "," NODE(
             2, "b", ",'children':[3]") "," NODE(3, "c", "") "]}",
         "two parents"},
        {"{'nodes':[" NODE(1, "a", ",'children':[5]") "]}", "a node that it lacks"},
        {"{'nodes':[" NODE(1, "a", "") "," NODE(1, "b", "") "]}", "one id"},
        {"{'nodes':[" NODE(-1, "a", "") "]}", "node id"},
        {"{'nodes':[" NODE(1, "a", ",'hitCount':-4") "]}", "hitCount"},
        {"{" NODES ",'samples':[99]}", "none of its samples"},
        {"{" NODES ",'samples':[2,7],'timeDeltas':[1]}", "2 samples but 1 times"},
        {"{" NODES ",'samples':[2,7],'timeDeltas':[1,NaN]}", "no number"},
        {"{" NODES ",'samples':[2,7],'timeDeltas':[1,1e999]}", "no number"},
        {"{" NODES ",'samples':[2,7],'timeDeltas':[1,99999999999999999999999]}", "no number"},
        {"{" NODES ",'samples':[2,,7]}", "damaged"},
        {"{" NODES ",'samples':[2 7]}", "damaged"},
        {"{" NODES ",'samples':7}", "damaged"},
        {"{" NODES ",'samples':[2,7] 'timeDeltas':[1,2]}", "damaged"},
        {"{" NODES ",'samples':[2,7", "cut off"},
        {"{" NODES "}\n{" NODES "}", "more than one"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_json_refused(cases[i][0], cases[i][1]);
}

static void depth_has_limits(void **state)
{
    g_autoptr(GString) nested =
        repeat(g_string_new("{'head':"), "{'functionName':'f','hitCount':1,'children':[", 100001);
    g_string_append(repeat(nested, "]}", 100001), "}");
    assert_json_refused(nested->str, "limit of 100,000");

    g_autoptr(GString) chain = g_string_new("{'nodes':[" NODE(0, "f", ",'hitCount':1"));
    for (int id = 1; id <= 100000; id++)
        g_string_append_printf(chain, ",{'id':%d,'parent':%d,'functionName':'f'}", id, id - 1);
    assert_json_refused(g_string_append(chain, "]}")->str, "limit of 100,000");
}

static void the_samples_of_a_heap_tell_its_lumps(void **state)
{
    g_autoptr(Profile) profile =
        read_json("{'head':{'callFrame':{'functionName':'f'},'selfSize':40,'id':1,'children':[]},"
                  "'samples':[{'size':10,'nodeId':1},{'size':30,'nodeId':1}]}",
                  (ReadOptions){0});
    assert_near(profile->samples, 2, 0);
    assert_near(profile->lump, 25, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_lasts_until_the_next),
        cmocka_unit_test(late_samples_are_put_in_order),
        cmocka_unit_test(time_selects_samples),
        cmocka_unit_test(without_times_samples_or_hits_are_counted),
        cmocka_unit_test(nodes_may_name_their_parents_in_any_order),
        cmocka_unit_test(what_surrounds_the_profile_changes_nothing),
        cmocka_unit_test(frames_have_places_kinds_and_modules),
        cmocka_unit_test(lines_share_a_node_by_their_ticks),
        cmocka_unit_test(a_heap_profile_has_bytes),
        cmocka_unit_test(the_nodes_may_come_after_the_head_of_the_input),
        cmocka_unit_test(a_sample_with_no_node_is_a_warning),
        cmocka_unit_test(damage_is_an_error),
        cmocka_unit_test(depth_has_limits),
        cmocka_unit_test(the_samples_of_a_heap_tell_its_lumps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
