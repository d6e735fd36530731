/* Messages are written here by field number, so that a mistake in our schema would show. */
#include "tests/support.h"

enum { COLUMN = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING, DROP, KEEP, DEFAULT_COLUMN = 14 };
enum { T_SAMPLES = 1, T_COUNT, T_CPU, T_NANOSECONDS, T_MAIN, T_WORK, T_INLINED, T_PROGRAM, T_NEXT };
enum { AT_MAIN = 1, AT_WORK = 900, AT_INLINED = 3, AT_NO_SYMBOL, AT_NEXT };

static void put_varint(GString *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        g_string_append_c(out, (char)(value | 0x80));
    g_string_append_c(out, (char)value);
}

static GString *put_number(GString *out, uint64_t field, int64_t value)
{
    put_varint(out, field << 3);
    put_varint(out, (uint64_t)value);
    return out;
}

/* Takes over `inner`. */
static GString *put(GString *out, uint64_t field, GString *inner)
{
    put_varint(out, field << 3 | 2);
    put_varint(out, inner->len);
    g_string_append_len(out, inner->str, (gssize)inner->len);
    g_string_free(inner, true);
    return out;
}

static GString *numbers(uint64_t field, int64_t value)
{
    return put_number(g_string_new(NULL), field, value);
}

static GString *pair(int64_t first, int64_t second)
{
    return put_number(numbers(1, first), 2, second);
}

static GString *with_line(GString *location, int64_t function)
{
    return put(location, 4, numbers(1, function));
}

/* One sample, of a location (or 0 for none) that main calls. */
static GString *put_sample(GString *out, int64_t leaf, int64_t nanoseconds)
{
    GString *sample = put_number(leaf ? numbers(1, leaf) : g_string_new(NULL), 1, AT_MAIN);
    return put(out, SAMPLE, put_number(put_number(sample, 2, 1), 2, nanoseconds));
}

static GString *profile_bytes(void)
{
    static const char *const strings[] = {"",     "samples",  "count",  "cpu",      "nanoseconds",
                                          "main", "_Z4worki", "square", "/srv/shop"};
    GString *out = g_string_new(NULL);
    put(put(out, COLUMN, pair(T_SAMPLES, T_COUNT)), COLUMN, pair(T_CPU, T_NANOSECONDS));
    put(out, MAPPING, put_number(numbers(1, 1), 5, T_PROGRAM));
    for (int text = T_MAIN; text <= T_INLINED; text++)
        put(out, FUNCTION, pair(text, text));
    put(out, LOCATION, with_line(with_line(pair(AT_INLINED, 1), T_INLINED), T_WORK));
    put(out, LOCATION, with_line(pair(AT_MAIN, 1), T_MAIN));
    put(out, LOCATION, with_line(pair(AT_WORK, 1), T_WORK));
    put(out, LOCATION, pair(AT_NO_SYMBOL, 1));
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        put(out, STRING, g_string_new(strings[i]));
    return put_sample(put_sample(out, AT_WORK, 10), AT_INLINED, 20);
}

#define FOLDED "main;work(int) 10\nmain;work(int);square 20\n"

/* These two take over `bytes`. */
static Profile *assert_reads(GString *bytes, const char *metric, const char *folded)
{
    g_autoptr(GString) owned = bytes;
    Profile *profile = read_bytes(span_of_string(owned), (ReadOptions){.metric = metric});
    assert_string_equal(profile->input->format, "pprof");
    assert_folded(profile, folded);
    return profile;
}

static void assert_fails(GString *bytes, const char *part)
{
    g_autoptr(GString) owned = bytes;
    assert_bytes_refused(span_of_string(owned), (ReadOptions){0}, part);
}

static void inlined_calls_are_frames_and_the_last_column_is_the_default(void **state)
{
    g_autoptr(Profile) profile = assert_reads(profile_bytes(), NULL, FOLDED);
    assert_string_equal(profile->metric.unit, UNIT_NANOSECONDS);
    assert_string_equal(profile->input->metrics->pdata[0], "samples");
    assert_near(profile->samples, 2, 0);
    assert_true(symbol_called(profile, "square")->is_inlined);
    assert_int_equal(symbol_called(profile, "work(int)")->kind, KIND_PROGRAM);
    assert_string_equal(symbol_called(profile, "main")->module, "shop");
}

static void the_file_or_the_user_chooses_another_column(void **state)
{
    const char *counts = "main;work(int) 1\nmain;work(int);square 1\n";
    profile_free(assert_reads(profile_bytes(), "samples", counts));
    profile_free(
        assert_reads(put_number(profile_bytes(), DEFAULT_COLUMN, T_SAMPLES), NULL, counts));
    profile_free(
        assert_reads(put_number(profile_bytes(), DEFAULT_COLUMN, T_SAMPLES), "cpu", FOLDED));
    g_autoptr(GString) bytes = profile_bytes();
    assert_bytes_refused(span_of_string(bytes), (ReadOptions){.metric = "heap"}, "samples, cpu");
    assert_bytes_refused(span_of_string(bytes), window(0, 1), "no times");
}

static void counts_are_named_after_what_they_count(void **state)
{
    g_autoptr(Profile) profile = read_source_file("tests/fixtures/pprof/go-heap.pprof",
                                                  (ReadOptions){.metric = "inuse_objects"});
    assert_string_equal(profile->metric.unit, "objects");
}

static void frames_with_no_symbol_still_count(void **state)
{
    GString *bytes = put_sample(profile_bytes(), AT_NO_SYMBOL, 4);
    put_sample(put(bytes, LOCATION, put_number(numbers(1, AT_NEXT), 3, 0xbeef)), AT_NEXT, 5);
    put(bytes, SAMPLE, put_number(numbers(2, 1), 2, 6));
    profile_free(assert_reads(bytes, NULL, "[unknown] 6\nmain;0xbeef 5\nmain;[shop] 4\n" FOLDED));
}

static GString *dropping(const char *pattern)
{
    return put_number(put(profile_bytes(), STRING, g_string_new(pattern)), DROP, T_NEXT);
}

static void dropped_frames_take_their_callees_along(void **state)
{
    profile_free(assert_reads(dropping("work|malloc"), NULL, "main 30\n"));
    profile_free(assert_reads(dropping("wor"), NULL, FOLDED));
    profile_free(assert_reads(dropping("main"), NULL, FOLDED));
    profile_free(assert_reads(put_number(dropping("sq.*"), KEEP, T_INLINED), NULL, FOLDED));
    g_autoptr(Profile) profile = assert_reads(dropping("("), NULL, FOLDED);
    assert_non_null(find_note(profile, NOTE_LIMIT, "not applied"));
}

static void negative_values_cancel_and_the_rest_is_a_warning(void **state)
{
    GString *bytes = put_sample(put_sample(profile_bytes(), AT_WORK, -3), AT_INLINED, -25);
    g_autoptr(Profile) profile = assert_reads(bytes, NULL, "main;work(int) 7\n");
    assert_non_null(find_note(profile, NOTE_DAMAGE, "5 ns in all"));
    assert_fails(put_sample(put_sample(profile_bytes(), AT_WORK, -11), AT_INLINED, -20),
                 "only negative");
}

static GString *with_numbered_line(int64_t location, int64_t function, int64_t line)
{
    return put(pair(location, 1), 4, pair(function, line));
}

static void frames_keep_their_files_and_lines(void **state)
{
    GString *bytes = put(profile_bytes(), STRING, g_string_new("/src/rows.c"));
    put(bytes, FUNCTION, put_number(pair(99, T_CPU), 4, T_NEXT));
    put_sample(put(bytes, LOCATION, with_numbered_line(AT_NEXT, 99, 14)), AT_NEXT, 5);
    g_autoptr(Profile) profile = assert_reads(bytes, NULL, "main;cpu 5\n" FOLDED);
    assert_string_equal(symbol_called(profile, "cpu")->file, "/src/rows.c");
    assert_int_equal(symbol_called(profile, "cpu")->line, 14);
    assert_string_equal(symbol_called(profile, "square")->module, "shop");
}

static void negative_values_cancel_whatever_their_lines(void **state)
{
    GString *bytes = put(profile_bytes(), LOCATION, with_numbered_line(AT_NEXT, T_WORK, 14));
    g_autoptr(Profile) profile = assert_reads(put_sample(bytes, AT_NEXT, -3), NULL,
                                              "main;work(int) 7\nmain;work(int);square 20\n");
    assert_null(find_note(profile, NOTE_DAMAGE, ""));
}

static void damage_is_an_error(void **state)
{
    assert_fails(put_sample(profile_bytes(), 77, 1), "a location that it lacks");
    assert_fails(put(profile_bytes(), LOCATION, with_line(pair(AT_NEXT, 1), 77)),
                 "a function that it lacks");
    assert_fails(put_number(profile_bytes(), DEFAULT_COLUMN, -1), "a string that it lacks");
    assert_fails(put(profile_bytes(), FUNCTION, pair(T_MAIN, T_WORK)), "one id");
    assert_fails(put(profile_bytes(), SAMPLE, pair(AT_MAIN, 1)), "number of values");
    GString *cut = profile_bytes();
    assert_fails(g_string_truncate(cut, cut->len - 1), "cut off");
}

static GString *with_deep_location(size_t lines, size_t samples)
{
    GString *location = pair(AT_NEXT, 1);
    while (lines-- > 0)
        with_line(location, T_WORK);
    GString *bytes = put(profile_bytes(), LOCATION, location);
    while (samples-- > 0)
        put_sample(bytes, AT_NEXT, 1);
    return bytes;
}

static void a_small_file_cannot_stand_for_huge_work(void **state)
{
    assert_fails(with_deep_location(100000, 1), "limit of 100,000");
    assert_fails(with_deep_location(50000, 10000), "expand past the limit");
    GString *long_name = repeat(g_string_new(NULL), "0123456789", 100000);
    GString *bytes = put(put(profile_bytes(), STRING, long_name), FUNCTION, pair(99, T_NEXT));
    for (int64_t line = 1; line < 1000; line++)
        put(bytes, LOCATION, with_numbered_line(1000 + line, 99, line));
    assert_fails(bytes, "repeat past the limit");
}

static void delay_is_waiting(void **state)
{
    const char *path = "tests/fixtures/pprof/go-mutex.pprof";
    g_autoptr(Profile) delay = read_source_file(path, (ReadOptions){0});
    assert_int_equal(delay->metric.quantity, QUANTITY_WAITING);
    g_autoptr(Profile) count = read_source_file(path, (ReadOptions){.metric = "contentions"});
    assert_int_equal(count->metric.quantity, QUANTITY_OTHER);
    assert_near(delay->lump + count->lump, 0, 0);
}

/* Three samples of 10-byte objects at a period of 1,000, and a block that could not be missed. */
static double lump_of_heap(int64_t period, const char *metric)
{
    enum { PERIOD_COLUMN = 11, PERIOD, T_OBJECTS = 1, T_SPACE = 3, T_BYTES };
    static const char *const strings[] = {"", "objects", "count", "space", "bytes"};
    g_autoptr(GString) out = g_string_new(NULL);
    put(put(out, COLUMN, pair(T_OBJECTS, T_COUNT)), COLUMN, pair(T_SPACE, T_BYTES));
    put_number(put(out, PERIOD_COLUMN, pair(T_SPACE, T_BYTES)), PERIOD, period);
    put(out, SAMPLE, put_number(numbers(2, 300), 2, 3000));
    put(out, SAMPLE, put_number(numbers(2, 1), 2, 900000));
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        put(out, STRING, g_string_new(strings[i]));
    g_autoptr(Profile) profile = read_bytes(span_of_string(out), (ReadOptions){.metric = metric});
    return profile->lump;
}

static void sampled_allocations_come_in_lumps(void **state)
{
    assert_near(lump_of_heap(1000, "space"), 1000, 1e-9);
    assert_near(lump_of_heap(1000, "objects"), (300 * 100 + 1 * 1) / 301.0, 1e-9);
    assert_near(lump_of_heap(1, "space"), 0, 0);
    g_autoptr(Profile) cpu =
        read_source_file("tests/fixtures/pprof/go-cpu.pprof", (ReadOptions){0});
    assert_near(cpu->lump, 0, 0);
}

/* The fields of Saved, and then those of SavedProfile. */
enum { SAVED = 26224, VERSION = 1, PROFILE, SAVED_FUNCTION, NOTE_KIND, FACT, TITLE };
enum { UNIT = 2, KIND, STACK_COUNT = 8, VALUES_PER_UNIT, WEIGHT, TOTAL, SAMPLES };
enum { STATED = 17, LINE, CALL, WAIT, RUN };

static GString *put_double(GString *out, uint64_t field, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = GUINT64_TO_LE(bits);
    put_varint(out, field << 3 | 1);
    return g_string_append_len(out, (const char *)&bits, sizeof bits);
}

static GString *doubles(uint64_t field, double value)
{
    return put_double(g_string_new(NULL), field, value);
}

static GString *holding(uint64_t field, GString *inner)
{
    return put(g_string_new(NULL), field, inner);
}

/* Takes over `later`, whose numbers win. */
static GString *joined(GString *out, GString *later)
{
    g_autoptr(GString) owned = later;
    return owned ? span_append(out, span_of_string(owned)) : out;
}

/* profile_bytes() as a saved file, with further fields, or NULL, for Saved and its first profile.
 */
static GString *saved_with(GString *of_saved, GString *of_profile)
{
    GString *saved = numbers(VERSION, 1);
    put(saved, PROFILE,
        joined(put_double(numbers(STACK_COUNT, 2), VALUES_PER_UNIT, 4), of_profile));
    put(saved, PROFILE, g_string_new(NULL));
    for (int text = T_MAIN; text <= T_INLINED; text++)
        put(saved, SAVED_FUNCTION, g_string_new(NULL));
    return put(profile_bytes(), SAVED, joined(saved, of_saved));
}

#define SAVED_FOLDED "main;_Z4worki 0.25\nmain;_Z4worki;square 0.25\n"

static void a_saved_file_may_have_new_fields_but_no_later_version(void **state)
{
    profile_free(assert_reads(saved_with(NULL, NULL), NULL, SAVED_FOLDED));
    profile_free(assert_reads(saved_with(numbers(99, 1), numbers(99, 1)), NULL, SAVED_FOLDED));
    assert_fails(saved_with(put_number(numbers(VERSION, 2), PROFILE, 7), NULL), "later release");
    assert_fails(saved_with(numbers(VERSION, 0), NULL), "damaged");
    assert_fails(saved_with(numbers(PROFILE, 7), NULL), "damaged");
}

static void saved_names_are_made_safe_to_show(void **state)
{
    GString *bytes =
        saved_with(holding(SAVED_FUNCTION, g_string_new(NULL)), numbers(STACK_COUNT, 3));
    put(put(bytes, STRING, g_string_new("a\x1B\nb")), FUNCTION, pair(99, T_NEXT));
    put_sample(put(bytes, LOCATION, with_numbered_line(AT_NEXT, 99, 1)), AT_NEXT, 1);
    g_autoptr(GString) owned = bytes;
    g_autoptr(Profile) profile = read_bytes(span_of_string(owned), (ReadOptions){0});
    assert_near(weight_of(profile, "a\uFFFD b").self, 0.25, 0);
}

static void every_id_in_a_saved_file_is_checked(void **state)
{
    assert_fails(saved_with(NULL, holding(STATED, numbers(1, 77))), "a frame that it lacks");
    assert_fails(saved_with(NULL, holding(LINE, numbers(1, AT_INLINED))), "a frame that it lacks");
    assert_fails(saved_with(NULL, holding(CALL, pair(AT_MAIN, 0))), "a frame that it lacks");
    assert_fails(saved_with(NULL, holding(CALL, pair(77, AT_MAIN))), "a frame that it lacks");
    assert_fails(saved_with(NULL, holding(WAIT, numbers(1, 2))), "a stack that it lacks");
    const int64_t minus_one = 1; /* as an sint32 */
    assert_fails(saved_with(NULL, holding(RUN, put_double(numbers(1, minus_one), 2, 1))),
                 "a stack that it lacks");
    assert_fails(saved_with(NULL, numbers(UNIT, 77)), "a string that it lacks");
    assert_fails(saved_with(numbers(TITLE, 77), NULL), "a string that it lacks");
    assert_fails(saved_with(holding(FACT, pair(T_CPU, 77)), NULL), "a string that it lacks");
    assert_fails(put(saved_with(NULL, NULL), LOCATION, with_line(pair(AT_NEXT, 77), T_MAIN)),
                 "a mapping that it lacks");
    assert_fails(saved_with(NULL, numbers(KIND, 3)), "MetricKind of 3");
    GString *bytes = saved_with(holding(SAVED_FUNCTION, numbers(1, -1)), NULL);
    put(put(bytes, FUNCTION, pair(99, T_CPU)), LOCATION, with_numbered_line(AT_NEXT, 99, 1));
    assert_fails(bytes, "FrameKind of -1");
}

static void the_parts_of_a_saved_file_must_agree(void **state)
{
    assert_fails(saved_with(holding(PROFILE, g_string_new(NULL)), NULL), "differ in length");
    assert_fails(saved_with(numbers(NOTE_KIND, 0), NULL), "differ in length");
    assert_fails(saved_with(NULL, doubles(WEIGHT, 0.25)), "differ in length");
    assert_fails(saved_with(NULL, holding(RUN, numbers(1, 0))), "differ in length");
    assert_fails(put(saved_with(NULL, NULL), FUNCTION, pair(99, T_CPU)), "other functions");
    assert_fails(saved_with(NULL, numbers(STACK_COUNT, -1)), "lacks some of its stacks");
    assert_fails(saved_with(NULL, numbers(STACK_COUNT, 1)), "more stacks");
    assert_fails(saved_with(NULL, put_double(doubles(WEIGHT, 0.25), WEIGHT, 9)), "two different");
    assert_fails(saved_with(NULL, doubles(VALUES_PER_UNIT, 0)), "negative or infinite");
    assert_fails(saved_with(NULL, doubles(TOTAL, -1)), "negative or infinite");
    assert_fails(saved_with(NULL, doubles(SAMPLES, NAN)), "no number");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inlined_calls_are_frames_and_the_last_column_is_the_default),
        cmocka_unit_test(the_file_or_the_user_chooses_another_column),
        cmocka_unit_test(counts_are_named_after_what_they_count),
        cmocka_unit_test(frames_with_no_symbol_still_count),
        cmocka_unit_test(dropped_frames_take_their_callees_along),
        cmocka_unit_test(negative_values_cancel_and_the_rest_is_a_warning),
        cmocka_unit_test(frames_keep_their_files_and_lines),
        cmocka_unit_test(negative_values_cancel_whatever_their_lines),
        cmocka_unit_test(damage_is_an_error),
        cmocka_unit_test(a_small_file_cannot_stand_for_huge_work),
        cmocka_unit_test(delay_is_waiting),
        cmocka_unit_test(sampled_allocations_come_in_lumps),
        cmocka_unit_test(a_saved_file_may_have_new_fields_but_no_later_version),
        cmocka_unit_test(saved_names_are_made_safe_to_show),
        cmocka_unit_test(every_id_in_a_saved_file_is_checked),
        cmocka_unit_test(the_parts_of_a_saved_file_must_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
