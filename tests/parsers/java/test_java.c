#include "tests/parsers/fixtures.h"

#define RECORDING "jfr/bakery.jfr.gz"

/* The sums are those of `jfr print`. */
static void a_recording_has_metrics(void **state)
{
    g_autoptr(Profile) execution = read_fixture(RECORDING, (ReadOptions){0});
    assert_metrics(execution, "execution allocation lock");
    assert_near(execution->samples, 21, 0);
    assert_int_equal(symbol_called(execution, "Bakery.knead")->line, 3);
    assert_string_equal(symbol_called(execution, "Bakery$Baker.run")->file, "Bakery.java");
    assert_near(execution->lump, 0, 0);

    g_autoptr(Profile) allocation = read_fixture(RECORDING, (ReadOptions){.metric = "allocation"});
    assert_string_equal(allocation->metric.unit, UNIT_BYTES);
    assert_near(allocation->total, 502904, 0);
    assert_non_null(find_note(allocation, NOTE_DAMAGE, "before the recording"));

    g_autoptr(Profile) lock = read_fixture(RECORDING, (ReadOptions){.metric = "lock"});
    assert_string_equal(lock->metric.unit, UNIT_NANOSECONDS);
    assert_int_equal(lock->metric.quantity, QUANTITY_WAITING);
    assert_folded(lock, "Bakery$Baker.run 50153603\n");
}

static void samples_have_times_and_threads(void **state)
{
    g_autoptr(Profile) profile = read_fixture(RECORDING, (ReadOptions){.keeps_times = true});
    assert_int_equal(profile->times->samples->len, 21);
    for (guint i = 0; i < profile->times->samples->len; i++) {
        const Sample sample = g_array_index(profile->times->samples, Sample, i);
        assert_true(sample.seconds > 0.05 && sample.seconds < profile->input->elapsed);
        assert_true(g_str_has_prefix(profile_symbol(profile, sample.thread)->name, "baker "));
    }
}

/* A small writer of chunks. Every integer is below 128, and so one byte. */

enum { LONG = 2, STRING, METHOD, FRAME, TRACE, SAMPLE, THREAD, OTHER_EVENT };

typedef struct {
    int id; /* of a class, or of a field's class */
    const char *name;
    const char *attribute; /* of a field: "", "constantPool" or "dimension"; NULL for a class */
} Element;

static void append_text(GString *bytes, const char *text)
{
    g_string_append_printf(bytes, "\3%c%s", (char)strlen(text), text);
}

static void append_event(GString *chunk, Span content)
{
    const size_t size = content.length + 2;
    g_string_append_c(g_string_append_c(chunk, (char)(size | 0x80)), (char)(size >> 7));
    span_append(chunk, content);
}

static void append_metadata(GString *chunk, const Element *elements, size_t count)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) tree = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        const char *attribute = elements[i].attribute;
        const NumberText id = number_grouped(elements[i].id);
        const char *const words[] = {attribute ? "field" : "class",
                                     "name",
                                     elements[i].name,
                                     attribute ? "class" : "id",
                                     id.text,
                                     attribute ? attribute : "",
                                     g_strcmp0(attribute, "dimension") ? "true" : "1"};
        for (size_t word = 0; word < G_N_ELEMENTS(words); word++) {
            guint index = texts->len;
            if (!g_ptr_array_find_with_equal_func(texts, words[word], g_str_equal, &index))
                g_ptr_array_add(texts, g_strdup(words[word]));
            g_string_append_c(tree, (char)index);
            g_string_append(tree, word == 0 ? "\3" : "");
        }
        g_string_append_c(tree, (char)(i + 1 < count));
    }
    g_autoptr(GString) event = g_string_new_len("\0\0\0\0", 4);
    g_string_append_c(event, (char)texts->len);
    for (guint i = 0; i < texts->len; i++)
        append_text(event, texts->pdata[i]);
    append_event(chunk, span_of_string(span_append(event, span_of_string(tree))));
}

static void set_field(GString *chunk, size_t offset, uint64_t value)
{
    value = GUINT64_TO_BE(value);
    memcpy(chunk->str + offset, &value, sizeof value);
}

/* Each of `events` starts with its type. A tick is a millisecond. */
static GString *chunk_of(const Element *elements, size_t count, const Span *events)
{
    GString *chunk = g_string_set_size(g_string_new(NULL), 68);
    memset(chunk->str, 0, chunk->len);
    memcpy(chunk->str, "FLR\0\0\2", sizeof "FLR\0\0\2");
    for (; events->data; events++)
        append_event(chunk, *events);
    set_field(chunk, 24, chunk->len);
    append_metadata(chunk, elements, count);
    set_field(chunk, 8, chunk->len);
    set_field(chunk, 56, 1000);
    return chunk;
}

/* One sample, of a truncated stack `main;work`, whose constants follow it. `frame_member` is the
 * class of the one field of a frame. */
static GString *small_chunk(int frame_member, const char *attribute)
{
    const Element elements[] = {
        {LONG, "long", NULL},
        {STRING, "java.lang.String", NULL},
        {METHOD, "Method", NULL},
        {STRING, "name", ""},
        {FRAME, "Frame", NULL},
        {frame_member, "method", attribute},
        {TRACE, "Trace", NULL},
        {LONG, "truncated", ""},
        {FRAME, "frames", "dimension"},
        {SAMPLE, "jdk.ExecutionSample", NULL},
        {TRACE, "stackTrace", "constantPool"},
    };
    const Span events[] = {SPAN("\7\11"),
                           SPAN("\1\0\0\0\0\2"
                                "\4\2\1\3\4work\2\5\4main"
                                "\6\1\11\1\2\1\2"),
                           {0}};
    return chunk_of(elements, G_N_ELEMENTS(elements), events);
}

/* An event of `type` is 7, its time, its thread (1 to 3), its stack (1 for `f` and 2 for `𝑔`, in
 * modified UTF-8), its `weight`, and its time span. Event 9 is `other_type`, with a time, a count
 * of lost samples, a thread and the thread's parent. */
static Profile *read_events(const char *type, const char *weight, const char *other_type,
                            const Span *events, ReadOptions options)
{
    const Element elements[] = {
        {LONG, "long", NULL},
        {STRING, "java.lang.String", NULL},
        {METHOD, "Method", NULL},
        {STRING, "name", ""},
        {FRAME, "Frame", NULL},
        {METHOD, "method", ""},
        {TRACE, "Trace", NULL},
        {FRAME, "frames", "dimension"},
        {THREAD, "Thread", NULL},
        {LONG, "javaThreadId", ""},
        {SAMPLE, type, NULL},
        {LONG, "startTime", ""},
        {THREAD, "eventThread", "constantPool"},
        {TRACE, "stackTrace", "constantPool"},
        {LONG, weight, ""},
        {LONG, "timeSpan", ""},
        {OTHER_EVENT, other_type, NULL},
        {LONG, "startTime", ""},
        {LONG, "lostSamples", ""},
        {THREAD, "thread", "constantPool"},
        {THREAD, "parentThread", "constantPool"},
    };
    Span all[16] = {SPAN("\1\0\0\0\0\2"
                         "\6\2\1\1\3\1f\2\1\3\6\xED\xA0\xB5\xED\xB1\x94"
                         "\10\3\1\1\2\2\3\3")};
    for (size_t i = 0; events[i].data; i++)
        all[i + 1] = events[i];
    g_autoptr(GString) chunk = chunk_of(elements, G_N_ELEMENTS(elements), all);
    return read_bytes(span_of_string(chunk), options);
}

static void chunks_add_up_and_a_cut_one_is_left_out(void **state)
{
    g_autoptr(GString) chunk = small_chunk(METHOD, "constantPool");
    g_autoptr(GString) file = g_string_new(NULL);
    for (int i = 0; i < 3; i++)
        span_append(file, span_of_string(chunk));
    g_autoptr(Profile) profile = read_bytes((Span){file->str, file->len - 1}, (ReadOptions){0});
    assert_folded(profile, "[truncated];main;work 2\n");
    assert_non_null(find_note(profile, NOTE_DAMAGE, "cut or damaged"));
    assert_bytes_refused((Span){chunk->str, chunk->len - 1}, (ReadOptions){0}, "cut or damaged");
    assert_survives_damage(span_of_string(chunk), "jfr");
}

static void a_type_that_holds_itself_is_refused(void **state)
{
    g_autoptr(GString) chunk = small_chunk(FRAME, "");
    assert_bytes_refused(span_of_string(chunk), (ReadOptions){0}, "damaged");
}

static void the_old_layout_is_named(void **state)
{
    assert_bytes_refused(SPAN("FLR\0\0\0\0\11 and so on"), (ReadOptions){0}, "format 0.9");
}

static void a_page_has_a_title_and_may_be_cut(void **state)
{
    g_autoptr(Profile) profile = read_fixture("flame-html/pooled.html", (ReadOptions){0});
    assert_no_damage(profile);
    assert_string_equal(profile->input->title, "Oven");
    assert_near(profile->samples, 12, 0);
    g_autoptr(Profile) cut = read_fixture_before("flame-html/pooled.html", "n(43");
    assert_non_null(find_note(cut, NOTE_DAMAGE, "may be cut"));
    assert_fixture_survives_damage("flame-html/pooled.html");
    assert_fixture_survives_damage("flame-html/named.html");
}

static void what_a_thread_allocated_before_is_left_out(void **state)
{
    /* Thread 1 is old, and its first sample is not the first in the file. Thread 2 is new. */
    const Span events[] = {SPAN("\7\5\1\1\2\0"),
                           SPAN("\7\1\1\2\170\0"),
                           SPAN("\7\6\1\1\6\0"),
                           SPAN("\7\7\2\1\144\0"),
                           SPAN("\11\2\0\2\1"),
                           SPAN("\11\0\0\1\0"),
                           {0}};
    g_autoptr(Profile) profile = read_events("jdk.ObjectAllocationSample", "weight",
                                             "jdk.ThreadStart", events, (ReadOptions){0});
    assert_folded(profile, "f 108\n𝑔 4\n");
    assert_non_null(find_note(profile, NOTE_LIMIT, "116"));
    assert_near(profile->lump, (4 + 36 + 16 + 10000) / 112.0, 1e-9);
}

static void lost_samples_count(void **state)
{
    const Span events[] = {SPAN("\7\1\1\1\0\0"), SPAN("\11\2\3\0\0"), {0}};
    g_autoptr(Profile) profile = read_events("jdk.CPUTimeSample", "unused",
                                             "jdk.CPUTimeSamplesLost", events, (ReadOptions){0});
    assert_folded(profile, "[not listed] 3\nf 1\n");
    assert_non_null(find_note(profile, NOTE_DAMAGE, "3 samples"));
}

static void a_batch_of_samples_is_spread_over_its_span(void **state)
{
    const Span events[] = {SPAN("\7\12\1\1\13\144"), {0}}; /* 11, from 10 ms to 110 ms */
    g_autoptr(Profile) profile =
        read_events("profiler.WallClockSample", "samples", "", events, window(0.045, 0.085));
    assert_folded(profile, "f 4\n");
    assert_near(profile->samples, 4, 0);
}

static void native_locks_are_waits(void **state)
{
    const Span events[] = {SPAN("\7\1\1\1\2\0"), {0}};
    g_autoptr(Profile) profile =
        read_events("profiler.NativeLock", "duration", "", events, (ReadOptions){0});
    assert_metrics(profile, "native-lock");
    assert_folded(profile, "f 2000000\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_has_metrics),
        cmocka_unit_test(samples_have_times_and_threads),
        cmocka_unit_test(chunks_add_up_and_a_cut_one_is_left_out),
        cmocka_unit_test(a_type_that_holds_itself_is_refused),
        cmocka_unit_test(the_old_layout_is_named),
        cmocka_unit_test(a_page_has_a_title_and_may_be_cut),
        cmocka_unit_test(what_a_thread_allocated_before_is_left_out),
        cmocka_unit_test(lost_samples_count),
        cmocka_unit_test(a_batch_of_samples_is_spread_over_its_span),
        cmocka_unit_test(native_locks_are_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
