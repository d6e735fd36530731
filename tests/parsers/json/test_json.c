/* What all JSON formats share: the parser, and telling them apart. */
#include "parsers/common/json_reader.h"
#include "tests/parsers/json/json_inputs.h"

#define CALL "{'ph':'X','name':'work','ts':0,'dur':5}"

static void other_json_is_named(void **state)
{
    static const char *const cases[][2] = {
        {"{'meta':{'interval':1,'stackwalk':1},'threads':[]}", "Firefox"},
        {"{'snapshot':{'meta':{}},'nodes':[1,2]}", "heap snapshot"},
        {"{\n'name': 'shop',\n'port': 80,\n'workers': 4\n}\n", "is JSON, but not"},
        {"\xEF\xBB\xBF{'nodes':[{'id':1}]}", "is JSON, but not"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_json_refused(cases[i][0], cases[i][1]);
}

static void a_key_after_the_head_of_the_input_still_tells(void **state)
{
    g_autoptr(GString) text = repeat(g_string_new("{'metadata':[\n"), "10, 20,\n", 150000);
    const size_t length = text->len;
    g_string_append(text, "0],'traceEvents':[" CALL "]}");
    assert_json_reads_as(text->str, "trace-event", "work 5\n");
    g_string_append(g_string_truncate(text, length), "0],'libs':[]}");
    assert_json_refused(text->str, "Firefox");
}

/* The text is long enough for every kind of token to lie across the end of some chunk. */
static void values_are_the_same_wherever_the_text_is_split(void **state)
{
    enum { RECORDS = 20000 };
    g_autoptr(GString) text = g_string_new("[");
    for (int i = 0; i < RECORDS; i++) {
        g_string_append_printf(text, "%s{\"no\":null,\"k\\u00e9y\":\"a\\\"%d\",\"n\":%*s-%d.5}",
                               i ? "," : "", i, i % 7, "", i);
    }
    g_autoptr(Json) json = json_peek(span_of_string(g_string_append_c(text, ']')));
    int count = 0;
    for (JsonLevel records = json_elements(json); json_next(json, records); count++) {
        g_autofree char *expected = g_strdup_printf("a\"%d", count);
        const JsonLevel members = json_members(json);
        assert_true(json_next(json, members) && json_key_is(json, "kéy"));
        assert_true(span_is(json_string(json), expected));
        assert_true(json_next(json, members) && json_key_is(json, "n"));
        assert_near(json_number(json), -count - 0.5, 0);
        assert_false(json_next(json, members));
    }
    assert_int_equal(count, RECORDS);
    assert_false(json->is_cut);
}

static void a_long_string_keeps_its_key(void **state)
{
    g_autoptr(GString) text = repeat(g_string_new("{\"source\":\""), "0123456789", 300000);
    g_autoptr(Json) json = json_peek(span_of_string(g_string_append(text, "\"}")));
    assert_true(json_next(json, json_members(json)) && json_key_is(json, "source"));
    assert_int_equal(json_string(json).length, 3000000);
}

static void damage_is_told_with_its_line(void **state)
{
    assert_json_refused("See:\n[" CALL ",\n" CALL "\n" CALL "]", "input:4: the JSON is damaged");
    assert_json_refused("[" CALL "],\n" CALL "]", "closes too early");
    assert_json_refused("[" CALL "]\n[" CALL "]", "more than one");
}

/* The events fill the ring of chunks many times. */
static void a_second_thread_changes_no_result(void **state)
{
    g_autoptr(GString) text = g_string_new("[");
    for (int i = 0; i < 30000; i++)
        g_string_append_printf(text, "{'ph':'X','name':'f\\u00e9%d','ts':%d,'dur':2},\n", i % 2,
                               3 * i);
    g_autofree char *events = json_of(text->str);
    g_autofree char *whole = g_strconcat(events, "{}]", NULL);
    g_autofree char *damaged = g_strconcat(events, "{} {},", events + 1, "{}]", NULL);
    g_autofree char *refused =
        g_strconcat("{\"before\":", events, "{}],\n\"traceEvents\":1,\"after\":", whole, "}", NULL);
    for (unsigned jobs = 1; jobs <= 2; jobs++) {
        const ReadOptions options = {.format = "trace-event", .jobs = jobs};
        g_autoptr(Profile) profile = read_text_with(whole, options);
        assert_folded(profile, "fé0 30000\nfé1 30000\n");
        g_autoptr(Profile) cut = read_text_with(events, options);
        assert_folded(cut, "fé0 30000\nfé1 30000\n");
        assert_refused(damaged, options, "input:30001: the JSON is damaged");
        assert_refused(refused, options, "a list is expected");
    }
}

static void a_cut_file_is_an_error_or_a_warning(void **state)
{
    static const char *const fixtures[] = {
        "benchmark/hyperfine.json", "cpuprofile/nested.cpuprofile", "heapprofile/node.heapprofile",
        "speedscope/evented.json", "trace-event/samples.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(fixtures); i++) {
        g_autofree char *path = g_build_filename(SOURCE_ROOT, "tests/fixtures", fixtures[i], NULL);
        g_autofree char *text = NULL;
        assert_true(g_file_get_contents(path, &text, NULL, NULL));
        for (Span cut = span_of(g_strchomp(text)); cut.length-- > 0;) {
            g_autoptr(Profile) profile =
                profile_of_input(read_input_from_memory(cut, "input", &(ReadOptions){0}, NULL));
            assert_true(!profile || find_note(profile, NOTE_DAMAGE, ""));
        }
    }
}

static void nesting_has_a_limit(void **state)
{
    g_autoptr(GString) text = repeat(g_string_new("{'traceEvents':["), "[", 300000);
    assert_json_refused(text->str, "limit of 250,000");
}

/* The parser works on 16 KiB at a time, and reads 1 MiB. */
static void numbers_that_json_lacks_are_absent_wherever_they_stand(void **state)
{
    static const char event[] =
        "{\"ph\":\"X\",\"args\":{\"a\":-Infinity,\"b\":[inf,{\"c\":NaN},nan]},"
        "\"name\":\"x: inf\",\"ts\":0,\"dur\":3}]}";
    for (size_t split = 0; split < 2 * sizeof event; split++) {
        g_autoptr(GString) text = g_string_new("{\"traceEvents\":[");
        g_autofree char *blanks =
            g_strnfill((split % 2 ? 1 << 14 : 1 << 20) - text->len - split / 2, ' ');
        g_string_append(g_string_append(text, blanks), event);
        g_autoptr(Profile) profile =
            read_text_with(text->str, (ReadOptions){.format = "trace-event"});
        assert_folded(profile, "x: inf 3\n");
    }
    assert_refused("{\"traceEvents\":[{\"a\":info}]}", (ReadOptions){0}, "damaged");
    assert_refused("{\"traceEvents\":[{\"a\":1,inf}]}", (ReadOptions){0}, "damaged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_json_is_named),
        cmocka_unit_test(a_key_after_the_head_of_the_input_still_tells),
        cmocka_unit_test(values_are_the_same_wherever_the_text_is_split),
        cmocka_unit_test(a_long_string_keeps_its_key),
        cmocka_unit_test(damage_is_told_with_its_line),
        cmocka_unit_test(a_second_thread_changes_no_result),
        cmocka_unit_test(a_cut_file_is_an_error_or_a_warning),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(numbers_that_json_lacks_are_absent_wherever_they_stand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
