/* A shell script stands in for perf, which may be absent or not allowed to record. */
#include "tests/support.h"

#include <glib/gstdio.h>

#define PRINT_SAMPLE                                                                               \
    "printf 'shop 7 1.5: 250 cpu-clock:\\n\\t4a1 work (/srv/shop)\\n\\t4b2 main "                  \
    "(/srv/shop)\\n\\n'\n"
#define FOLDED "shop;main;work 250\n"
#define AWKWARD_NAME "-i $(exit 1); a.data"

/* The folder is the working one, the only one on PATH, and the one for temporary files. */
static int enter_folder(void **state)
{
    char *folder = *state = g_build_filename(g_getenv("TMPDIR") ? g_getenv("TMPDIR") : "/tmp",
                                             "perf-data-XXXXXX", NULL);
    return !g_mkdtemp(folder) || g_chdir(folder) || !g_setenv("PATH", folder, true) ||
           !g_setenv("TMPDIR", folder, true);
}

/* This fails if a temporary file was left behind. */
static int leave_folder(void **state)
{
    g_autofree char *folder = *state;
    g_remove("perf");
    g_remove(AWKWARD_NAME);
    return g_rmdir(folder);
}

static void install_perf(const char *commands)
{
    g_autofree char *script = g_strconcat("#!/bin/sh\n", commands, NULL);
    assert_true(g_file_set_contents("perf", script, -1, NULL));
    assert_int_equal(g_chmod("perf", 0700), 0);
}

/* In this machine's byte order: a header, one record, and a table with one feature. */
typedef struct {
    uint64_t magic, header_size, attributes[3], data_offset, data_size, event_types[2], features[4];
    uint64_t record, feature_offset, feature_size, feature;
} Recording;

#define MAGIC 0x32454C4946524550
static const Recording WHOLE = {MAGIC,
                                104,
                                .data_offset = 104,
                                .data_size = 8,
                                .features = {4},
                                .feature_offset = 128,
                                .feature_size = 8};

#define BYTES_OF(object) ((Span){(const char *)&(object), sizeof(object)})

static Profile *assert_reads(Span bytes)
{
    Profile *profile = read_bytes(bytes, (ReadOptions){0});
    assert_string_equal(profile->format, "perf-data");
    assert_folded(profile, FOLDED);
    return profile;
}

static void perf_gets_the_bytes_whatever_the_file_is_called(void **state)
{
    install_perf("for last; do :; done; read -r start <\"$last\"\n"
                 "case \"$*:$start\" in 'script --header --show-lost-events'*:PERFILE2* | "
                 "*:2ELIFREP*) ;; *) exit 9;; esac\n"
                 "echo '# os release : 6.1.0'\n" PRINT_SAMPLE
                 "echo 'shop 7 1.6: PERF_RECORD_LOST lost 3'\n");
    assert_true(g_file_set_contents(AWKWARD_NAME, (const char *)&WHOLE, sizeof WHOLE, NULL));
    g_autoptr(Profile) named = read_profile(AWKWARD_NAME, &(ReadOptions){0}, NULL);
    assert_non_null(named);
    assert_folded(named, FOLDED);

    g_autoptr(Profile) spooled = assert_reads(BYTES_OF(WHOLE));
    assert_string_equal(spooled->unit, UNIT_NANOSECONDS);
    assert_string_equal(g_array_index(spooled->facts, Fact, 0).value, "6.1.0");
    assert_non_null(find_note(spooled, NOTE_LIMIT, "lost 3"));
}

static void a_field_that_was_not_recorded_is_not_asked_for(void **state)
{
    install_perf("case \"$*\" in *,time*) echo \"Cannot print 'time' field.\" >&2; exit 255;; "
                 "esac\n" PRINT_SAMPLE);
    profile_free(assert_reads(BYTES_OF(WHOLE)));
    install_perf("echo \"Cannot print 'time' field.\" >&2; exit 255\n");
    assert_bytes_refused(BYTES_OF(WHOLE), (ReadOptions){0}, "status 255");
}

static void a_missing_perf_is_named(void **state)
{
    g_remove("perf");
    assert_bytes_refused(BYTES_OF(WHOLE), (ReadOptions){0}, "perf is not installed");
}

static void half_the_output_is_never_drawn(void **state)
{
    install_perf(PRINT_SAMPLE "echo 'failed to process type: 9' >&2; exit 3\n");
    assert_bytes_refused(
        BYTES_OF(WHOLE), (ReadOptions){0},
        "input: `perf script` failed with status 3, saying “failed to process type: 9”");
    install_perf("i=0; while [ $((i+=1)) -lt 9000 ]; do " PRINT_SAMPLE "done; kill -9 $$\n");
    assert_bytes_refused(BYTES_OF(WHOLE), (ReadOptions){0},
                         "input: `perf script` was killed by signal 9");
}

static void warnings_reach_the_user_however_many(void **state)
{
    install_perf(
        "i=0; while [ $((i+=1)) -lt 9000 ]; do echo 'No kallsyms found.' >&2; done\n" PRINT_SAMPLE);
    g_autoptr(Profile) profile = assert_reads(BYTES_OF(WHOLE));
    assert_non_null(find_note(profile, NOTE_DAMAGE, "perf says “No kallsyms found."));
    install_perf("echo 'data has no samples!' >&2\n");
    assert_bytes_refused(BYTES_OF(WHOLE), (ReadOptions){0}, "perf says “data has no samples!”");
}

static void a_cut_file_is_noticed_though_perf_says_nothing(void **state)
{
    install_perf(PRINT_SAMPLE);
    for (size_t length = 8; length < 112; length++)
        assert_bytes_refused(span_head(BYTES_OF(WHOLE), length), (ReadOptions){0}, "cut off");
    for (size_t length = 112; length <= sizeof WHOLE; length++) {
        g_autoptr(Profile) profile = assert_reads(span_head(BYTES_OF(WHOLE), length));
        assert_int_equal(find_note(profile, NOTE_DAMAGE, "cut off") != NULL, length < sizeof WHOLE);
    }
    Recording unfinished = WHOLE;
    unfinished.data_size = 0;
    assert_bytes_refused(BYTES_OF(unfinished), (ReadOptions){0}, "unfinished");
    assert_bytes_refused(SPAN("a;b 1\n"), (ReadOptions){.format = "perf-data"}, "does not start");
}

static void a_piped_recording_is_given_as_a_pipe_and_checked(void **state)
{
    /* One record of tracing data, whose 8 bytes follow it. */
    static const struct {
        uint64_t magic, header_size;
        uint32_t type;
        uint16_t flags, size;
        uint32_t following, padding;
        uint64_t data;
    } piped = {MAGIC, 16, 66, 0, 16, 8, 0, 0};
    install_perf("case \"$*\" in *'-i -') ;; *) exit 9;; esac\n" PRINT_SAMPLE);
    for (size_t length = 17; length <= sizeof piped; length++) {
        g_autoptr(Profile) profile = assert_reads(span_head(BYTES_OF(piped), length));
        assert_int_equal(find_note(profile, NOTE_DAMAGE, "cut off") != NULL, length < sizeof piped);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perf_gets_the_bytes_whatever_the_file_is_called),
        cmocka_unit_test(a_field_that_was_not_recorded_is_not_asked_for),
        cmocka_unit_test(a_missing_perf_is_named),
        cmocka_unit_test(half_the_output_is_never_drawn),
        cmocka_unit_test(warnings_reach_the_user_however_many),
        cmocka_unit_test(a_cut_file_is_noticed_though_perf_says_nothing),
        cmocka_unit_test(a_piped_recording_is_given_as_a_pipe_and_checked),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
