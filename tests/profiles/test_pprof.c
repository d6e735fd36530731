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
    assert_string_equal(profile->format, "pprof");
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
    assert_string_equal(profile->unit, UNIT_NANOSECONDS);
    assert_string_equal(profile->metrics->pdata[0], "samples");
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
    assert_string_equal(profile->unit, "objects");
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
