#include "tests/parsers/json/json_inputs.h"

#define SHARED                                                                                     \
    "'shared':{'frames':[{'name':'main','file':'/srv/app.py'},{'name':'get','line':null,'file':'/" \
    "usr/lib/python3/http.py'},{'name':'main','file':'/srv/app.py','line':9}]}"
#define FILE_OF(profiles) "{" SHARED ",'profiles':[" profiles "]}"
#define SAMPLED(name, unit, samples, weights)                                                      \
    "{'type':'sampled','name':'" name "','unit':'" unit "','samples':[" samples                    \
    "],'weights':[" weights "]}"
#define EVENTED(events)                                                                            \
    "{'type':'evented','unit':'milliseconds','startValue':1000,'endValue':9000,'events':[" events  \
    "]}"
#define OPEN(frame, at) "{'type':'O','frame':" #frame ",'at':" #at "}"
#define CLOSE(frame, at) "{'type':'C','frame':" #frame ",'at':" #at "}"
#define CALLS                                                                                      \
    OPEN(0, 1000)                                                                                  \
    "," OPEN(1, 2000) "," CLOSE(1, 5000) "," CLOSE(0, 5500) "," OPEN(1, 8000) "," CLOSE(1, 8250)

static void samples_have_weights_and_frames_have_files_and_lines(void **state)
{
    g_autoptr(Profile) profile = read_json(
        FILE_OF(SAMPLED("t", "seconds", "[0,1],[0,1],[2],[]", "0.5,1,2,4")), (ReadOptions){0});
    assert_folded(profile, "[unknown] 4\nmain 2\nmain;get 1.5\n");
    assert_string_equal(profile->metric.unit, UNIT_SECONDS);
    assert_near(profile->samples, 4, 0);
    assert_string_equal(symbol_called(profile, "main")->module, "app.py");
    assert_int_equal(symbol_called(profile, "main")->kind, KIND_PROGRAM);
    assert_string_equal(symbol_called(profile, "get")->file, "/usr/lib/python3/http.py");
    assert_int_equal(profile_symbol(profile, 2)->line, 9);
}

static void the_markers_of_dotnet_are_no_functions(void **state)
{
    assert_json_reads_as(
        "{'shared':{'frames':[{'name':'Main'},{'name':'CPU_TIME'},{'name':'UNMANAGED_CODE_TIME'}]},"
        "'profiles':[" SAMPLED("t", "none", "[0,1],[0,2]", "1,2") "]}",
        "speedscope", "Main 3\n");
}

static void a_frame_that_is_listed_twice_is_one_function(void **state)
{
    assert_json_reads_as("{'shared':{'frames':[{'name':'f'},{'name':'g'},{'name':'f'}]},"
                         "'profiles':[" SAMPLED("t", "none", "[0,1],[2,1],[1]", "1,2,4") "]}",
                         "speedscope", "f;g 3\ng 4\n");
}

static void a_later_profile_stays_apart_from_the_frames_of_the_first(void **state)
{
    assert_json_reads_as(
        FILE_OF(SAMPLED("a", "none", "[2],[]", "1,2") "," SAMPLED("b", "none", "[1]", "4")),
        "speedscope", "a 2\na;main 1\nb;get 4\n");
}

static void weights_with_no_unit_are_samples(void **state)
{
    g_autoptr(Profile) profile =
        read_json(FILE_OF(SAMPLED("t", "none", "[0]", "7")), (ReadOptions){0});
    assert_false(profile->metric.unit_is_stated);
    assert_near(profile->total, 7, 0);
    assert_near(profile->samples, 0, 0);
}

static void events_count_only_while_a_frame_is_open(void **state)
{
    assert_json_reads_as(FILE_OF(EVENTED(CALLS)), "speedscope",
                         "get 250\nmain 1500\nmain;get 3000\n");
}

static void time_clips_calls_and_selects_samples(void **state)
{
    g_autoptr(Profile) evented = read_json(FILE_OF(EVENTED(CALLS)), window(0.5, 2));
    assert_folded(evented, "main 500\nmain;get 1000\n");
    g_autoptr(Profile) sampled =
        read_json(FILE_OF(SAMPLED("t", "seconds", "[0],[1],[0]", "1,1,1")), window(1, 2));
    assert_folded(sampled, "get 1\n");
    assert_non_null(find_note(sampled, NOTE_LIMIT, "follow each other"));
    g_autofree char *bytes = json_of(FILE_OF(SAMPLED("t", "bytes", "[0]", "1")));
    assert_bytes_refused(span_of(bytes), window(0, 1), "no times");
}

static void time_counts_from_a_start_that_is_written_as_text(void **state)
{
    g_autoptr(Profile) profile =
        read_source_file("tests/fixtures/speedscope/evented.json", window(0, 0.001));
    assert_folded(profile, "Shop!Program.Main() 1\n");
}

#define MIXED                                                                                      \
    SAMPLED("a", "milliseconds", "[0]", "5")                                                       \
    "," SAMPLED("heap", "bytes", "[1]", "64") "," SAMPLED("b", "seconds", "[0]", "2")

static void profiles_add_up_only_within_a_sort_of_unit(void **state)
{
    g_autoptr(Profile) time = read_json(FILE_OF(MIXED), (ReadOptions){0});
    assert_folded(time, "a;main 5\nb;main 2000\n");
    assert_int_equal(time->input->metrics->len, 2);
    g_autoptr(Profile) chosen = read_json(FILE_OF(MIXED), (ReadOptions){.metric = "bytes"});
    assert_folded(chosen, "get 64\n");
    assert_json_reads_as("{'activeProfileIndex':1," SHARED ",'profiles':[" MIXED "]}", "speedscope",
                         "get 64\n");
}

static void a_frame_that_never_closes_is_a_warning(void **state)
{
    g_autoptr(Profile) profile = read_json(FILE_OF(EVENTED(OPEN(0, 1000))), (ReadOptions){0});
    assert_folded(profile, "main 8000\n");
    assert_non_null(find_note(profile, NOTE_DAMAGE, "never close"));
}

static void the_telling_keys_may_come_after_the_head_of_the_input(void **state)
{
    g_autoptr(GString) text =
        repeat(g_string_new("{'profiles':[{'samples':[\n"), "[0, 1],\n", 149999);
    repeat(g_string_append(text, "[0]],'weights':["), "1,", 149999);
    g_string_append(text, "1],'type':'sampled'}]," SHARED "}");
    assert_json_reads_as(text->str, "speedscope", "main 1\nmain;get 149999\n");
}

static void damage_is_an_error(void **state)
{
    static const char *const cases[][2] = {
        {FILE_OF(SAMPLED("t", "none", "[3]", "1")), "a frame that the file lacks"},
        {FILE_OF(SAMPLED("t", "none", "[-1]", "1")), "a frame that the file lacks"},
        {FILE_OF(SAMPLED("t", "none", "[0.5]", "1")), "a frame that the file lacks"},
        {FILE_OF(SAMPLED("t", "none", "0", "1")), "not a list"},
        {FILE_OF(SAMPLED("t", "none", "[0]", "-1")), "negative"},
        {FILE_OF(SAMPLED("t", "none", "[0],[1]", "1")), "missing"},
        {FILE_OF(SAMPLED("t", "none", "[0]", "1,2")), "more weights"},
        {FILE_OF(SAMPLED("t", "none", "", "")), "nothing to draw"},
        {FILE_OF(EVENTED(OPEN(0, 5) "," CLOSE(0, 4))), "goes back"},
        {FILE_OF(EVENTED(OPEN(0, 1) "," OPEN(1, 2) "," CLOSE(0, 3))), "innermost"},
        {FILE_OF(EVENTED(CLOSE(0, 1))), "innermost"},
        {FILE_OF("{'type':'other'}"), "neither"},
        {FILE_OF(""), "nothing to draw"},
        {"{" SHARED "}", "profiles"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_json_refused(cases[i][0], cases[i][1]);
}

static void size_has_limits(void **state)
{
    g_autoptr(GString) deep = g_string_new("{" SHARED ",'profiles':[{'type':'evented','events':[");
    g_string_append(repeat(deep, OPEN(0, 1) ",", 100000), OPEN(0, 1) "]}]}");
    assert_json_refused(deep->str, "limit of 100,000");
}

static void events_give_the_duration_of_each_call(void **state)
{
    const char *text = "{'profiles':[{'type':'evented','startValue':0,'endValue':9,'events':["
                       "{'type':'O','at':0,'frame':0},{'type':'O','at':1,'frame':1},"
                       "{'type':'C','at':3,'frame':1},{'type':'O','at':4,'frame':1},"
                       "{'type':'C','at':9,'frame':1},{'type':'C','at':9,'frame':0}],"
                       "'unit':'seconds'}],'shared':{'frames':[{'name':'a'},{'name':'b'}]}}";
    g_autoptr(Profile) whole = read_json(text, (ReadOptions){.keeps_durations = true});
    assert_string_equal(whole->distributions->unit, UNIT_SECONDS);
    assert_near(distribution_sum(durations_of(whole, "a")), 9, 0);
    assert_near(distribution_percentile(durations_of(whole, "b"), 50), 2, 0);
    ReadOptions options = window(3.5, 6);
    options.keeps_durations = true;
    g_autoptr(Profile) late = read_json(text, options);
    assert_int_equal(late->distributions->series->len, 1);
    assert_near(distribution_sum(durations_of(late, "b")), 5, 0);
}

static void a_command_line_is_only_in_its_fact(void **state)
{
#define NAME "\"name\":\"CPU profile for 'Program: a.py --key=7' at noon\""
    g_autoptr(Profile) profile =
        read_text("{" NAME ",\"shared\":{\"frames\":[{\"name\":\"process 5:\\\"py --key=7\\\"\"},"
                  "{\"name\":\"Process64 app (6) Args: --key=7\"}]},\"profiles\":[{" NAME
                  ",\"type\":\"sampled\",\"samples\":[[0],[1]],\"weights\":[1,2]}]}");
    assert_folded(profile, "Process64 app (6) 2\nprocess 5 1\n");
    assert_null(profile->input->title);
    assert_string_equal(g_array_index(profile->input->facts, Fact, 0).label, "Command");
    assert_string_equal(g_array_index(profile->input->facts, Fact, 0).value, "a.py --key=7");
    for (SymbolId id = 0; id < profile->symbols->count; id++)
        assert_null(strstr(profile_symbol(profile, id)->name, "key"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_have_weights_and_frames_have_files_and_lines),
        cmocka_unit_test(the_markers_of_dotnet_are_no_functions),
        cmocka_unit_test(a_frame_that_is_listed_twice_is_one_function),
        cmocka_unit_test(a_later_profile_stays_apart_from_the_frames_of_the_first),
        cmocka_unit_test(weights_with_no_unit_are_samples),
        cmocka_unit_test(events_count_only_while_a_frame_is_open),
        cmocka_unit_test(time_clips_calls_and_selects_samples),
        cmocka_unit_test(time_counts_from_a_start_that_is_written_as_text),
        cmocka_unit_test(profiles_add_up_only_within_a_sort_of_unit),
        cmocka_unit_test(a_frame_that_never_closes_is_a_warning),
        cmocka_unit_test(the_telling_keys_may_come_after_the_head_of_the_input),
        cmocka_unit_test(damage_is_an_error),
        cmocka_unit_test(size_has_limits),
        cmocka_unit_test(events_give_the_duration_of_each_call),
        cmocka_unit_test(a_command_line_is_only_in_its_fact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
