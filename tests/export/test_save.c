#include "analysis/runs/runs.h"
#include "export/pprof.h"
#include "model/compare.h"
#include "parsers/common/decompress.h"
#include "parsers/pprof/pprof_wire.h"
#include "tests/parsers/fixtures.h"

/* All that must survive, as text. `%a` shows every bit of a number. */

static void dump_frame(GString *out, const Profile *profile, SymbolId id)
{
    const Frame frame = symbol_frame(profile_symbol(profile, id));
    g_string_append_printf(out, " <%.*s|%.*s|%.*s|%.*s|%u %d %d>", SPAN_ARGS(frame.name),
                           SPAN_ARGS(frame.module), SPAN_ARGS(frame.file),
                           SPAN_ARGS(frame.line_file), frame.line, frame.kind, frame.is_inlined);
}

static void dump_figures(GString *out, const Profile *profile, const char *label,
                         const GArray *figures)
{
    for (guint i = 0; i < figures->len; i++) {
        const FunctionWeight row = g_array_index(figures, FunctionWeight, i);
        g_string_append_printf(out, "\n%s %a %a %a", label, row.self, row.total, row.calls);
        dump_frame(out, profile, row.symbol);
    }
}

static void dump_lists(GString *out, const Profile *profile)
{
    dump_figures(out, profile, "stated", profile->stated);
    dump_figures(out, profile, "line", profile->lines);
    for (guint i = 0; i < profile->calls->len; i++) {
        const CallWeight call = g_array_index(profile->calls, CallWeight, i);
        g_string_append_printf(out, "\ncall %a %a", call.weight, call.count);
        dump_frame(out, profile, call.caller);
        dump_frame(out, profile, call.callee);
    }
    for (guint i = 0; i < profile->waits->len; i++) {
        const WaitSite site = g_array_index(profile->waits, WaitSite, i);
        g_string_append_printf(out, "\nwait %u %a %a %a", site.node, site.count, site.total,
                               site.longest);
    }
    for (guint i = 0; i < profile->runs->len; i++) {
        const RunWeights run = g_array_index(profile->runs, RunWeights, i);
        g_string_append_printf(out, "\nrun %a %a %a", run.total, run.samples, run.elapsed);
        for (guint at = 0; at < run.stacks->len; at++) {
            const StackWeight stack = g_array_index(run.stacks, StackWeight, at);
            g_string_append_printf(out, " %u:%a", stack.node, stack.self);
        }
    }
}

static GString *dump_profile(GString *out, const Profile *profile)
{
    const Metric metric = profile->metric;
    g_string_append_printf(out, "\nmetric %s %s %d %d %d %d %d", metric.name ? metric.name : "-",
                           metric.unit, metric.kind, metric.better, metric.quantity,
                           metric.unit_is_stated, metric.is_exact);
    g_string_append_printf(out, "\ntotal %a %a %a %a %a %d %d", profile->total,
                           tree_total(profile->tree), profile->samples, profile->lump,
                           profile->operations, profile->samples_are_rounded, profile->is_filtered);
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Node *node = profile_node(profile, id);
        /* Frames get other ids, but keep their order. */
        g_string_append_printf(out, "\nnode %u %a %d", node->parent, node->self,
                               COMPARE(node->symbol, node[-1].symbol));
        dump_frame(out, profile, node->symbol);
    }
    dump_lists(out, profile);
    return out;
}

static GString *dump_input(const Input *input)
{
    GString *out = g_string_new(input->title ? input->title : "-");
    g_string_append_printf(out, " %a %d", input->elapsed, input->has_failed_runs);
    for (guint i = 0; i < input->notes->len; i++) {
        const Note *note = &g_array_index(input->notes, Note, i);
        g_string_append_printf(out, "\nnote %d %s", note->kind, note->text);
    }
    for (guint i = 0; i < input->profiles->len; i++)
        dump_profile(out, input->profiles->pdata[i]);
    return out;
}

/* Takes over both. */
static void assert_same_text(GString *got, GString *wanted)
{
    assert_string_equal(got->str, wanted->str);
    g_string_free(got, true);
    g_string_free(wanted, true);
}

static const ReadOptions EVERYTHING = {.keeps_related_metrics = true, .keeps_lines = true};

static GString *saved_bytes(const Input *input)
{
    GString *bytes = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    export_pprof(input, bytes, &error);
    assert_string_equal(error ? error->message : "", "");
    return bytes;
}

static Input *opened(const GString *bytes, ReadOptions options)
{
    g_autoptr(GError) error = NULL;
    Input *input = read_input_from_memory(span_of_string(bytes), "saved", &options, &error);
    assert_string_equal(error ? error->message : "", "");
    return input;
}

static GString *unzipped(const GString *bytes)
{
    g_autoptr(Stream) stream = stream_decompressed(stream_from_memory(span_of_string(bytes)));
    return span_append(g_string_new(NULL), stream_peek(stream, DETECT_HEAD_BYTES));
}

static void assert_round_trip(const Input *input)
{
    g_autoptr(GString) bytes = saved_bytes(input);
    g_autoptr(Input) copy = opened(bytes, EVERYTHING);
    assert_string_equal(copy->format, "pprof");
    assert_same_text(dump_input(copy), dump_input(input));
    g_autoptr(GString) again = saved_bytes(copy);
    assert_true(g_string_equal(again, bytes));
}

static Input *input_of_text(const char *text, const char *unit)
{
    g_autoptr(GString) bytes = g_string_new(text);
    return opened(bytes, (ReadOptions){.unit = unit});
}

/* Random inputs. */

#define PICK(random, array) ((array)[g_rand_int_range(random, 0, G_N_ELEMENTS(array))])

static uint32_t below(GRand *random, uint32_t bound)
{
    return (uint32_t)g_rand_int_range(random, 0, (gint32)bound);
}

/* Among them are texts that a parser would demangle, shorten or take for a kind. */
static SymbolId random_frame(GRand *random, Symbols *symbols)
{
    static const char *const names[] = {"main", "_Z4worki", "f+0x1c",    "g_[k]",
                                        "",     "größer",   "[unknown]", "0x401000"};
    static const char *const paths[] = {"", "", "xfs", "/lib/libz.so.1", "src/rows.c"};
    const Frame frame = {
        .name = span_of(PICK(random, names)),
        .module = span_of(PICK(random, paths)),
        .file = span_of(PICK(random, paths)),
        .line_file = span_of(PICK(random, paths)),
        .line = below(random, 3) * 2147483647U,
        .kind = (FrameKind)below(random, KIND_COUNT),
        .is_inlined = g_rand_boolean(random),
    };
    return symbols_intern_frame(symbols, &frame);
}

static double random_figure(GRand *random)
{
    return below(random, 4) ? g_rand_double(random) * 1000 : (double)NAN;
}

static void add_random_lists(GRand *random, Profile *profile)
{
    const uint32_t paths = profile->tree->count - 1;
    for (uint32_t left = below(random, 4); left > 0; left--) {
        const SymbolId frame = profile_node(profile, 1 + below(random, paths))->symbol;
        const FunctionWeight row = {random_frame(random, profile->symbols), random_figure(random),
                                    random_figure(random), below(random, 9)};
        g_array_append_val(g_rand_boolean(random) ? profile->stated : profile->lines, row);
        const CallWeight call = {frame, random_frame(random, profile->symbols),
                                 random_figure(random), below(random, 9) / 7.0};
        g_array_append_val(profile->calls, call);
        const WaitSite site = {1 + below(random, paths), 1.5, 7.1, 1 + g_rand_double(random)};
        g_array_append_val(profile->waits, site);
        const RunWeights run = {.stacks = g_array_new(false, false, sizeof(StackWeight)),
                                .total = random_figure(random),
                                .samples = below(random, 99),
                                .elapsed = below(random, 9)};
        for (uint32_t stacks = below(random, 20); stacks > 0; stacks--) {
            const StackWeight stack = {1 + below(random, paths), g_rand_double(random)};
            g_array_append_val(run.stacks, stack);
        }
        g_array_append_val(profile->runs, run);
    }
}

static void fill_randomly(GRand *random, Profile *profile, const char *name)
{
    static const char *const units[] = {"samples", "ns", "µs", "s", "KiB", "percent", "cycles"};
    static const double divisors[] = {1, 1, 3, 100, 1e30, 1e-3};
    if (name)
        metric_set_name(&profile->metric, span_of(name));
    profile->metric.unit = unit_canonical(PICK(random, units));
    profile->metric.kind = (MetricKind)below(random, METRIC_READING + 1);
    profile->metric.better = (Better)below(random, BETTER_LOWER + 1);
    profile->metric.quantity = (Quantity)below(random, QUANTITY_ALLOCATION + 1);
    profile->metric.unit_is_stated = g_rand_boolean(random);
    profile->metric.is_exact = g_rand_boolean(random);
    const double divisor = PICK(random, divisors);
    NodeId node = ROOT;
    for (uint32_t left = 1 + below(random, 80); left > 0; left--) {
        node = below(random, 3) ? node : below(random, profile->tree->count);
        node = tree_child(profile->tree, node, random_frame(random, profile->symbols));
        if (left == 1 || g_rand_boolean(random))
            tree_add(profile->tree, node, (1 + below(random, 999)) / divisor);
    }
    add_random_lists(random, profile);
    profile_sum(profile);
    profile->total = metric_adds_up(profile->metric)
                         ? tree_total(profile->tree) * (1 + below(random, 2))
                         : (double)NAN;
    profile->samples = below(random, 9999);
    profile->samples_are_rounded = g_rand_boolean(random);
    profile->lump = below(random, 3) / 7.0;
    profile->operations = below(random, 3) / 9.0;
    profile->is_filtered = g_rand_boolean(random);
}

static void any_input_comes_back_bit_for_bit(void **state)
{
    for (uint32_t seed = 0; seed < 400; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Input) input = input_new("random");
        fill_randomly(random, input_profile(input), seed % 2 ? "elapsed" : NULL);
        if (seed % 3 == 0) {
            fill_randomly(random, input_add_profile(input), "wall");
            fill_randomly(random, input_add_profile(input), "cpu-clock");
            input_set_title(input, SPAN("Über 100%s"));
        }
        for (uint32_t left = below(random, 4); left > 0; left--)
            input_note(input, (NoteKind)below(random, NOTE_SELECTION + 1), 0, "%u%%s.", left);
        input->elapsed = below(random, 3) / 7.0;
        input->has_failed_runs = g_rand_boolean(random);
        assert_round_trip(input);
    }
}

static size_t round_trip_fixtures(const Format *format)
{
    g_autofree char *folder = g_build_filename(SOURCE_ROOT, "tests/fixtures", format->name, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    size_t count = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        const ReadOptions options = {.format = format->name,
                                     .keeps_related_metrics = true,
                                     .keeps_lines = true,
                                     .reads_input_only = true};
        g_autoptr(Input) input =
            g_str_has_suffix(name, ".expected") ? NULL : read_input(path, &options, NULL);
        if (!input || input->baseline || profile_has_rows(input_profile(input)))
            continue;
        assert_round_trip(input);
        count++;
    }
    return count;
}

static void every_fixture_with_stacks_comes_back(void **state)
{
    size_t count = 0;
    for (const Format *const *format = FORMATS; *format; format++)
        count += round_trip_fixtures(*format);
    assert_true(count >= 40);
}

static void the_mean_of_runs_comes_back(void **state)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);
    for (uint32_t seed = 1; seed <= 3; seed++) {
        g_autofree char *text = random_folded(seed, 50);
        g_ptr_array_add(runs, input_of_text(text, NULL));
    }
    g_autoptr(Input) mean = runs_mean(runs, NULL);
    assert_int_equal(input_profile(mean)->runs->len, 3);
    assert_round_trip(mean);
}

/* As a sum that is still open, it would get its file's name before each note. */
static void a_saved_sum_is_one_input(void **state)
{
    g_autoptr(Input) sum = input_of_text("a;b 1\n", NULL);
    input_note(sum, NOTE_LIMIT, 0, "Some stacks are cut.");
    sum->summed_count = 2;
    g_autoptr(GString) bytes = saved_bytes(sum);
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_ptr_array_add(runs, opened(bytes, EVERYTHING));
    g_autoptr(Input) side = runs_mean(runs, NULL);
    assert_true(input_has_note(side, "Some stacks are cut."));
}

static void long_chains_of_inlined_frames_come_back(void **state)
{
    g_autoptr(GString) text = repeat(g_string_new("main"), ";step_[i]", 100);
    g_autoptr(Input) input = input_of_text(g_string_append(text, ";leaf 3\n")->str, NULL);
    assert_round_trip(input);
}

/* A stored file. */

static void add_kiln_lists(Profile *profile)
{
    const SymbolId caller = profile_node(profile, 2)->symbol;
    const SymbolId callee = profile_node(profile, 3)->symbol;
    g_array_append_vals(profile->stated, &(FunctionWeight){caller, NAN, 9.5, 3}, 1);
    g_array_append_vals(profile->lines, &(FunctionWeight){callee, 1.5, NAN, 0}, 1);
    g_array_append_vals(profile->calls, &(CallWeight){caller, callee, 8.5, 63}, 1);
    g_array_append_vals(profile->waits, &(WaitSite){4, 2, 700, 450}, 1);
    for (int i = 1; i <= 2; i++) {
        const RunWeights run = {.stacks = g_array_new(false, false, sizeof(StackWeight)),
                                .total = 40.0 * i,
                                .samples = 50.0 * i};
        g_array_append_vals(run.stacks, (StackWeight[]){{4, 0.5 * i}, {2, 3.0 * i}}, 2);
        g_array_append_val(profile->runs, run);
    }
}

/* What tests/fixtures/pprof/saved-1.pprof was saved from. Neither may ever change. */
static Input *kiln_input(void)
{
    static const char *const names[KIND_COUNT] = {
        "glaze",  "sys_read",     "fire",      "deflate",    "jitted",     NAME_UNKNOWN,
        "potter", NAME_TRUNCATED, NAME_ASLEEP, NAME_ON_DISK, NAME_RUNNABLE};
    Input *input = input_new("kiln");
    Profile *elapsed = input_profile(input);
    Profile *cpu = input_add_profile(input);
    NodeId node = ROOT;
    for (FrameKind kind = KIND_UNSTATED; kind <= KIND_RUNNABLE; kind++) {
        const Frame frame = {span_of(names[kind]),
                             SPAN("kiln"),
                             SPAN("kiln.c"),
                             kind % 2 ? SPAN("heat.h") : SPAN(""),
                             10 + kind,
                             kind,
                             kind == KIND_PROGRAM};
        const SymbolId id = symbols_intern_frame(elapsed->symbols, &frame);
        node = tree_child(elapsed->tree, kind < KIND_JIT ? node : ROOT, id);
        tree_add(elapsed->tree, node, kind / 3.0);
        tree_add(cpu->tree, tree_child(cpu->tree, ROOT, id), 1.25);
    }
    elapsed->metric = (Metric){g_intern_string("elapsed"),
                               unit_canonical("ms"),
                               METRIC_AMOUNT,
                               BETTER_LOWER,
                               QUANTITY_ELAPSED,
                               true,
                               false};
    cpu->metric = (Metric){g_intern_string("cpu-clock"),
                           unit_canonical("percent"),
                           METRIC_SHARE,
                           BETTER_UNSTATED,
                           QUANTITY_CPU_TIME,
                           false,
                           true};
    elapsed->total = 60;
    elapsed->samples = 75;
    elapsed->lump = 0.25;
    elapsed->operations = 12;
    elapsed->is_filtered = cpu->samples_are_rounded = true;
    cpu->total = 100;
    add_kiln_lists(elapsed);
    profile_sum(elapsed);
    profile_sum(cpu);
    input_set_title(input, SPAN("Firing"));
    input_note(input, NOTE_LIMIT, 0, "Some stacks are cut.");
    input_note(input, NOTE_SELECTION, 0, "Weights are per operation.");
    input_add_fact(input, "Kernel", SPAN("6.1.0"));
    input->elapsed = 0.7;
    input->has_failed_runs = true;
    return input;
}

static void a_file_of_version_1_still_opens(void **state)
{
    g_autoptr(Input) wanted = kiln_input();
    g_autoptr(GString) bytes = fixture("pprof/saved-1.pprof");
    g_autoptr(Input) input = opened(bytes, EVERYTHING);
    assert_same_text(dump_input(input), dump_input(wanted));
    assert_string_equal(g_array_index(input->facts, Fact, 0).label, "Kernel");
    assert_string_equal(g_array_index(input->facts, Fact, 0).value, "6.1.0");
}

static void each_profile_is_a_metric(void **state)
{
    g_autoptr(Input) original = kiln_input();
    g_autoptr(GString) bytes = saved_bytes(original);
    g_autoptr(Input) first = opened(bytes, (ReadOptions){0});
    assert_int_equal(first->profiles->len, 1);
    assert_metrics(input_profile(first), "elapsed cpu-clock");
    g_autoptr(Input) second = opened(bytes, (ReadOptions){.metric = "cpu-clock"});
    assert_same_text(dump_profile(g_string_new(NULL), input_profile(second)),
                     dump_profile(g_string_new(NULL), original->profiles->pdata[1]));
    assert_true(input_has_note(second, "elapsed: Some stacks are cut."));
    assert_bytes_refused(span_of_string(bytes), (ReadOptions){.metric = "heap"},
                         "elapsed, cpu-clock");
    assert_bytes_refused(span_of_string(bytes), window(0, 1), "no times");
}

static void a_cut_file_is_refused_and_a_changed_one_does_no_harm(void **state)
{
    g_autoptr(GString) zipped = fixture("pprof/saved-1.pprof");
    g_autoptr(GString) bytes = unzipped(zipped);
    for (size_t length = 0; length < bytes->len; length++)
        assert_bytes_refused((Span){bytes->str, length}, (ReadOptions){.format = "pprof"}, "; ");
    assert_survives_damage(span_of_string(bytes), "pprof");
}

/* What other tools see. */

static Profile *read_without_our_field(const Input *input, ReadOptions options)
{
    g_autoptr(GString) zipped = saved_bytes(input);
    g_autoptr(GString) bytes = unzipped(zipped);
    g_autoptr(Pprof__Profile) message =
        pprof__profile__unpack(NULL, bytes->len, (const uint8_t *)bytes->str);
    message->saved.len = 0;
    return read_bytes((Span){bytes->str, pprof__profile__pack(message, (uint8_t *)bytes->str)},
                      options);
}

static void assert_plain_values(const char *text, const char *unit, const char *plain_unit,
                                const char *folded)
{
    g_autoptr(Input) input = input_of_text(text, unit);
    g_autoptr(Profile) plain = read_without_our_field(input, (ReadOptions){0});
    assert_string_equal(plain->metric.unit, plain_unit);
    assert_folded(plain, folded);
}

static void plain_values_are_whole_in_a_unit_that_pprof_reads_rightly(void **state)
{
    assert_plain_values("a 1\na;b 2\n", NULL, "samples", "a 1\na;b 2\n");
    assert_plain_values("a 0.2\na;b 1.5\n", NULL, "millisamples", "a 200\na;b 1500\n");
    assert_plain_values("a 0.25\na;b 2\n", "us", "ns", "a 250\na;b 2000\n");
    assert_plain_values("a 0.5\na;b 2\n", "kB", "bytes", "a 500\na;b 2000\n");
    assert_plain_values("a 0.25\n", "ns", "picoseconds", "a 250\n");
    assert_plain_values("a 9000000\nb 0.4\nc 0.4\nd 0.4\ne 0.4\nf 0.4\n", "cycles", "cycles",
                        "a 9000000\nc 1\ne 1\n");
}

static void plain_frames_have_their_modules_lines_and_hosts(void **state)
{
    g_autoptr(Input) input = kiln_input();
    g_autoptr(Profile) plain = read_without_our_field(input, (ReadOptions){0});
    assert_string_equal(plain->metric.name, "elapsed");
    assert_near(tree_total(plain->tree), 55e6 / 3, 0.5);
    assert_near(plain->input->elapsed, 0.7, 0);
    const Symbol *leaf = symbol_called(plain, "deflate");
    assert_string_equal(leaf->module, "kiln");
    assert_string_equal(leaf->file, "heat.h");
    assert_int_equal(leaf->line, 13);
    assert_true(profile_frame(plain, 3)->is_inlined);
    g_autoptr(Profile) cpu = read_without_our_field(input, (ReadOptions){.metric = "cpu-clock"});
    assert_near(tree_total(cpu->tree), 11 * 1250, 0);
}

/* What is left out, and what is refused. */

static void nothing_private_is_saved(void **state)
{
    g_autoptr(Input) input =
        input_of_text("secretd 7 1.0: 1 cycles:\n\t1 secret_work (/bin/secretd)\n"
                      "\t2 main (/bin/secretd)\n\n",
                      NULL);
    input_add_fact(input, "Command", SPAN("mill --key hidden"));
    input_add_fact(input, "Recorded with", SPAN("perf record mill --key hidden"));
    input_add_fact(input, "Kernel", SPAN("6.1.0"));
    g_autoptr(GArray) rename = patterns_new();
    assert_true(patterns_add_rename(rename, "secret=public", NULL));
    assert_true(selection_filter(&(Selection){.rename = rename}, input, NULL));
    g_autoptr(GString) zipped = saved_bytes(input);
    g_autoptr(GString) bytes = unzipped(zipped);
    assert_true(span_contains(span_of_string(bytes), "public_work"));
    assert_true(span_contains(span_of_string(bytes), "6.1.0"));
    assert_false(span_contains(span_of_string(bytes), "secret"));
    assert_false(span_contains(span_of_string(bytes), "hidden"));
}

/* Takes over `given`. */
static void assert_not_saved(Input *given, const char *part)
{
    g_autoptr(Input) input = given;
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    assert_false(export_pprof(input, out, &error));
    assert_contains(error->message, part);
    assert_int_equal(out->len, 0);
}

static void what_pprof_cannot_hold_is_refused(void **state)
{
    assert_not_saved(input_of_text("name,count\nread,3\nwrite,4\n", NULL), "is a table");
    assert_not_saved(input_of_text("a;b 10000000000000000000\n", NULL), "--per");

    Input *input = input_of_text("a;b 1\n", NULL);
    input_profile(input)->distributions = distributions_new(UNIT_SECONDS, true);
    assert_not_saved(input, "is a distribution");

    input = input_of_text("a;b 1\n", NULL);
    input_profile(input)->is_reversed = true;
    assert_not_saved(input, "--reverse");

    input = input_of_text("a;b 1\n", NULL);
    input->baseline = input_of_text("a;b 2\n", NULL);
    assert_not_saved(input, "both sides");

    input = input_of_text("a;b 1\n", NULL);
    CallTree *tree = input_profile(input)->tree;
    for (NodeId node = 2; node < 30000; node++)
        tree_add(tree, tree_child(tree, node, 0), 1);
    assert_not_saved(input, "too deep");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_of_version_1_still_opens),
        cmocka_unit_test(any_input_comes_back_bit_for_bit),
        cmocka_unit_test(every_fixture_with_stacks_comes_back),
        cmocka_unit_test(the_mean_of_runs_comes_back),
        cmocka_unit_test(a_saved_sum_is_one_input),
        cmocka_unit_test(long_chains_of_inlined_frames_come_back),
        cmocka_unit_test(each_profile_is_a_metric),
        cmocka_unit_test(a_cut_file_is_refused_and_a_changed_one_does_no_harm),
        cmocka_unit_test(plain_values_are_whole_in_a_unit_that_pprof_reads_rightly),
        cmocka_unit_test(plain_frames_have_their_modules_lines_and_hosts),
        cmocka_unit_test(nothing_private_is_saved),
        cmocka_unit_test(what_pprof_cannot_hold_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
