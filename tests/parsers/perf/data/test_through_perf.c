/* A shell script stands in for perf, which may be absent or not allowed to record. */
#include "config.h"
#include "tests/parsers/perf/data/builder.h"

#include <glib/gstdio.h>

#define PRINT_SAMPLE                                                                               \
    "printf 'shop 7 1.500000: 250 cpu-clock:\\n\\t4a1 work (/srv/shop)\\n\\t4b2 main "             \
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

/* It reads counters in groups, which takes perf. */
static GString *recording(GString *(*form)(Builder *))
{
    g_auto(Builder) builder = builder_new(USUAL_FIELDS | PERF_SAMPLE_READ);
    add_name(&builder, "shop");
    return form(&builder);
}

static Profile *assert_reads(Span bytes)
{
    Profile *profile = read_bytes(bytes, (ReadOptions){0});
    assert_string_equal(profile->input->format, "perf-data");
    assert_folded(profile, FOLDED);
    return profile;
}

static void assert_file_refused(const char *part)
{
    g_autoptr(GString) file = recording(file_form);
    assert_bytes_refused(span_of_string(file), (ReadOptions){0}, part);
}

static void assert_reason(Span bytes, const char *part)
{
    g_autoptr(Profile) profile = assert_reads(bytes);
    const Fact *fact = &g_array_index(profile->input->facts, Fact, profile->input->facts->len - 1);
    assert_string_equal(fact->label, "Read by");
    assert_contains(fact->value, "perf script, since ");
    assert_contains(fact->value, HAVE_LIBDW ? part : "without libdw");
}

static void perf_gets_the_bytes_whatever_the_file_is_called(void **state)
{
    install_perf("for last; do :; done; read -r start <\"$last\"\n"
                 "case \"$*:$start\" in 'script --header --show-lost-events'*--force*:PERFILE2*) ;;"
                 " *) exit 9;; esac\n"
                 "echo '# os release : 6.1.0'\n" PRINT_SAMPLE
                 "echo 'shop 7 1.600000: PERF_RECORD_LOST lost 3'\n");
    g_autoptr(GString) file = recording(file_form);
    assert_true(g_file_set_contents(AWKWARD_NAME, file->str, (gssize)file->len, NULL));
    g_autoptr(Profile) named = profile_of_input(read_input(AWKWARD_NAME, &(ReadOptions){0}, NULL));
    assert_non_null(named);
    assert_folded(named, FOLDED);

    g_autoptr(Profile) spooled = assert_reads(span_of_string(file));
    assert_string_equal(spooled->metric.unit, UNIT_NANOSECONDS);
    assert_string_equal(g_array_index(spooled->input->facts, Fact, 0).value, "6.1.0");
    assert_non_null(find_note(spooled, NOTE_DAMAGE, "lost 3"));
}

static void the_reason_for_perf_is_a_fact(void **state)
{
    static const struct {
        struct perf_event_attr attributes;
        const char *name, *machine, *reason;
    } cases[] = {
        {{.sample_type = PERF_SAMPLE_READ}, "cycles", "x86_64", "counters read in groups"},
        {{.sample_type = UINT64_C(1) << 40}, "cycles", "x86_64", "unknown fields"},
        {{.sample_type = PERF_SAMPLE_BRANCH_STACK,
          .branch_sample_type = PERF_SAMPLE_BRANCH_CALL_STACK},
         "cycles",
         "x86_64",
         "branch records"},
        {{.sample_type = USUAL_FIELDS}, "offcpu-time", "x86_64", "off-CPU"},
        {{.sample_type = USUAL_FIELDS}, "cycles", "ppc64le", "another processor's code"},
        {{.sample_type = PERF_SAMPLE_REGS_USER}, "cycles", "aarch64", "stacks to unwind"},
    };
    install_perf(PRINT_SAMPLE);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Builder) builder = builder_new(0);
        builder.events[0] = cases[i].attributes;
        builder.names[0] = cases[i].name;
        put_string(g_string_truncate(feature(&builder, 6), 0), cases[i].machine);
        end_round(&builder);
        g_autoptr(GString) file = file_form(&builder);
        assert_reason(span_of_string(file), cases[i].reason);
    }
    g_autoptr(GString) swapped = body_of(WORDS(GUINT64_SWAP_LE_BE(PERF_MAGIC), 0));
    assert_reason(span_of_string(swapped), "another byte order");
}

static void perf_reads_no_configuration_and_asks_no_server(void **state)
{
    assert_true(g_setenv("DEBUGINFOD_URLS", "file:///nonexistent", true));
    install_perf("[ \"$PERF_CONFIG:$DEBUGINFOD_URLS\" = /dev/null: ] || exit 9\n" PRINT_SAMPLE);
    g_autoptr(GString) file = recording(file_form);
    profile_free(assert_reads(span_of_string(file)));
    assert_bytes_refused(span_of_string(file), (ReadOptions){.reads_input_only = true},
                         "needs perf");
}

static void a_field_that_was_not_recorded_is_not_asked_for(void **state)
{
    install_perf("case \"$*\" in *,time*) echo \"Cannot print 'time' field.\" >&2; exit 255;; "
                 "esac\n" PRINT_SAMPLE);
    g_autoptr(GString) file = recording(file_form);
    profile_free(assert_reads(span_of_string(file)));
    install_perf("echo \"Cannot print 'time' field.\" >&2; exit 255\n");
    assert_file_refused("status 255");
}

static void a_missing_perf_is_named(void **state)
{
    g_remove("perf");
    assert_file_refused("perf is not installed");
}

static void half_the_output_is_never_drawn(void **state)
{
    install_perf(PRINT_SAMPLE "echo 'failed to process type: 9' >&2; exit 3\n");
    assert_file_refused(
        "input: `perf script` failed with status 3, saying “failed to process type: 9”");
    install_perf("i=0; while [ $((i+=1)) -lt 9000 ]; do " PRINT_SAMPLE "done; kill -9 $$\n");
    assert_file_refused("input: `perf script` was killed by signal 9");
}

static void warnings_reach_the_user_however_many(void **state)
{
    install_perf(
        "i=0; while [ $((i+=1)) -lt 9000 ]; do echo 'No kallsyms found.' >&2; done\n" PRINT_SAMPLE);
    g_autoptr(GString) file = recording(file_form);
    g_autoptr(Profile) profile = assert_reads(span_of_string(file));
    assert_non_null(find_note(profile, NOTE_DAMAGE, "perf says “No kallsyms found."));
    install_perf("echo 'data has no samples!' >&2\n");
    assert_file_refused("perf says “data has no samples!”");
}

static void a_cut_file_is_noticed_though_perf_says_nothing(void **state)
{
    install_perf(PRINT_SAMPLE);
    g_autoptr(GString) file = recording(file_form);
    const Span whole = span_of_string(file);
    const size_t records_end = word_at(whole, 5) + word_at(whole, 6);
    for (size_t length = 8; length < records_end; length++)
        assert_bytes_refused(span_head(whole, length), (ReadOptions){0}, "cut off");
    for (size_t length = whole.length; length >= records_end; length -= 37) {
        g_autoptr(Profile) profile = assert_reads(span_head(whole, length));
        assert_int_equal(find_note(profile, NOTE_DAMAGE, "cut off") != NULL, length < whole.length);
    }
    memset(file->str + 6 * sizeof(uint64_t), 0, sizeof(uint64_t));
    assert_bytes_refused(whole, (ReadOptions){0}, "unfinished");
    assert_bytes_refused(SPAN("a;b 1\n"), (ReadOptions){.format = "perf-data"}, "does not start");
}

static void a_piped_recording_is_given_as_a_pipe_and_checked(void **state)
{
    install_perf("case \"$*\" in *'-i -') ;; *) exit 9;; esac\n" PRINT_SAMPLE);
    g_autoptr(GString) file = recording(pipe_form);
    for (size_t missing = 0; missing < 12; missing++) {
        g_autoptr(Profile) profile = assert_reads((Span){file->str, file->len - missing});
        assert_int_equal(find_note(profile, NOTE_DAMAGE, "cut off") != NULL, missing > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perf_gets_the_bytes_whatever_the_file_is_called),
        cmocka_unit_test(the_reason_for_perf_is_a_fact),
        cmocka_unit_test(perf_reads_no_configuration_and_asks_no_server),
        cmocka_unit_test(a_field_that_was_not_recorded_is_not_asked_for),
        cmocka_unit_test(a_missing_perf_is_named),
        cmocka_unit_test(half_the_output_is_never_drawn),
        cmocka_unit_test(warnings_reach_the_user_however_many),
        cmocka_unit_test(a_cut_file_is_noticed_though_perf_says_nothing),
        cmocka_unit_test(a_piped_recording_is_given_as_a_pipe_and_checked),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
