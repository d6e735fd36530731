#include "export/pprof.h"

#include "export/pprof_writer.h"
#include "model/error.h"

#include <math.h>

/* Each stack is written out whole, so the file can be the square of the tree's size. At four bytes
 * a frame this many still make a file that can be read. */
#define MAX_FRAMES_OF_ALL_STACKS 2e8

/* Values that had to be rounded add up to at least this, so that no share moves visibly. */
#define MIN_ROUNDED_TOTAL 1e6

#define MAX_TOTAL_VALUE 0x1p62

/* Only what is known to tell nothing of a person, a host or a command line. */
static const char *const PUBLIC_FACTS[] = {
    "Architecture", "CPU",      "CPUs",   "Date", "Duration", "Kernel",
    "Lost samples", "Profiler", "System", "perf", NULL,
};

static bool check_savable(const Input *input, GError **error)
{
    for (guint i = 0; i < input->profiles->len; i++) {
        const Profile *profile = input->profiles->pdata[i];
        if (profile_has_rows(profile) || profile_is_distribution(profile)) {
            return fail(error, ERROR_INPUT,
                        "%s: is a %s, and only stacks and calls can be saved; keep the file itself",
                        input->name, profile_is_distribution(profile) ? "distribution" : "table");
        }
        if (profile->is_reversed) {
            return fail(error, ERROR_USAGE,
                        "reversed stacks cannot be saved; give --reverse when you draw the file");
        }
    }
    return !input->baseline ||
           fail(error, ERROR_INPUT, "%s: holds both sides of a comparison; keep the file itself",
                input->name);
}

/* Unlike profile_used_symbols(), this does not count every command: the table still holds the
 * names that --rename was to redact. */
static void mark_named_frames(const Profile *profile, bool *is_named)
{
    for (NodeId node = 1; node < profile->tree->count; node++)
        is_named[profile_node(profile, node)->symbol] = true;
    for (guint i = 0; i < profile->stated->len; i++)
        is_named[g_array_index(profile->stated, FunctionWeight, i).symbol] = true;
    for (guint i = 0; i < profile->lines->len; i++)
        is_named[g_array_index(profile->lines, FunctionWeight, i).symbol] = true;
    for (guint i = 0; i < profile->calls->len; i++) {
        is_named[g_array_index(profile->calls, CallWeight, i).caller] = true;
        is_named[g_array_index(profile->calls, CallWeight, i).callee] = true;
    }
}

/* Copies of the profiles (Profile *) on a table of only the frames that they name, in their order.
 */
static GPtrArray *trimmed_profiles(const Input *input)
{
    const Symbols *all = input_profile(input)->symbols;
    g_autofree bool *is_named = g_new0(bool, all->count);
    for (guint i = 0; i < input->profiles->len; i++)
        mark_named_frames(input->profiles->pdata[i], is_named);
    g_autoptr(Symbols) named = symbols_new();
    g_autofree SymbolId *mapped = g_new(SymbolId, all->count);
    for (SymbolId id = 0; id < all->count; id++) {
        const Symbol *symbol = &all->items[id];
        mapped[id] =
            is_named[id] ? symbols_intern_like(named, symbol_name(symbol), *symbol) : NO_SYMBOL;
    }
    GPtrArray *copies = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    for (guint i = 0; i < input->profiles->len; i++) {
        Profile *copy = profile_copy(input->profiles->pdata[i]);
        g_clear_pointer(&copy->times, times_free);
        profile_map_symbols(copy, named, mapped);
        g_ptr_array_add(copies, copy);
    }
    return copies;
}

/* The nodes of a profile that get a sample. */
typedef struct {
    GArray *nodes;     /* NodeId, ascending */
    uint32_t *numbers; /* for each NodeId that is among them, its place */
    double frame_count;
} SavedStacks;

static void saved_stacks_clear(SavedStacks *stacks)
{
    g_array_unref(stacks->nodes);
    g_free(stacks->numbers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SavedStacks, saved_stacks_clear)

/* Read back, nodes must come in the same order, which decides ties and `--sort input`. So a node
 * with no weight still gets a sample, unless the next node is its callee and brings it along. */
static SavedStacks list_stacks(const Profile *profile)
{
    const CallTree *tree = profile->tree;
    g_autofree bool *is_referred_to = g_new0(bool, tree->count);
    for (guint i = 0; i < profile->waits->len; i++)
        is_referred_to[g_array_index(profile->waits, WaitSite, i).node] = true;
    for (guint run = 0; run < profile->runs->len; run++) {
        const GArray *weights = g_array_index(profile->runs, RunWeights, run).stacks;
        for (guint i = 0; i < weights->len; i++)
            is_referred_to[g_array_index(weights, StackWeight, i).node] = true;
    }
    SavedStacks stacks = {g_array_new(false, false, sizeof(NodeId)), g_new0(uint32_t, tree->count),
                          0};
    g_autofree uint32_t *depths = g_new0(uint32_t, tree->count);
    for (NodeId id = 1; id < tree->count; id++) {
        depths[id] = depths[tree->nodes[id].parent] + 1;
        const bool leads_on = id + 1 < tree->count && tree->nodes[id + 1].parent == id;
        if (tree->nodes[id].self == 0 && !is_referred_to[id] && leads_on)
            continue;
        stacks.numbers[id] = stacks.nodes->len;
        stacks.frame_count += depths[id];
        g_array_append_val(stacks.nodes, id);
    }
    return stacks;
}

static bool has_whole_values(const CallTree *tree, double values_per_unit)
{
    for (NodeId id = 1; id < tree->count; id++) {
        if (round(tree->nodes[id].self * values_per_unit) / values_per_unit != tree->nodes[id].self)
            return false;
    }
    return true;
}

/* pprof's values are whole numbers, and its kB has 1,024 bytes. So times are in nanoseconds, sizes
 * in bytes, and the mean of 1 and 2 samples is 1,500 millisamples. Returns the unit's name. */
static char *choose_column_unit(const Profile *profile, double *values_per_unit)
{
    static const char *const prefixes[] = {"", "milli", "micro", "nano", "pico", "femto", "atto"};
    enum { NANO = 3 };
    const char *unit = profile->metric.unit;
    const double nanoseconds = unit_factor(unit, UNIT_NANOSECONDS);
    const double bytes = unit_factor(unit, UNIT_BYTES);
    size_t prefix = nanoseconds > 0 ? NANO : 0;
    *values_per_unit = fmax(fmax(nanoseconds, bytes), 1);
    while (prefix + 1 < G_N_ELEMENTS(prefixes) &&
           tree_total(profile->tree) * *values_per_unit < MIN_ROUNDED_TOTAL &&
           !has_whole_values(profile->tree, *values_per_unit)) {
        *values_per_unit *= 1000;
        prefix++;
    }
    const char *noun = nanoseconds > 0 ? "seconds" : bytes > 0 ? UNIT_BYTES : unit;
    return g_strconcat(prefixes[prefix], noun, NULL);
}

static void save_metric(PprofWriter *writer, const Profile *profile, size_t column)
{
    const Metric metric = profile->metric;
    Pprof__SavedProfile *saved = writer->saved.profiles[column];
    g_autofree char *unit = choose_column_unit(profile, &saved->values_per_unit);
    writer->head.columns[column]->name_text =
        pprof_writer_text(writer, metric.name ? metric.name : metric.unit);
    writer->head.columns[column]->unit_text = pprof_writer_text(writer, unit);
    saved->is_unnamed = !metric.name;
    saved->unit_text = pprof_writer_text(writer, metric.unit);
    saved->kind = (Pprof__MetricKind)metric.kind;
    saved->better = (Pprof__Better)metric.better;
    saved->quantity = (Pprof__Quantity)metric.quantity;
    saved->unit_is_stated = metric.unit_is_stated;
    saved->is_exact = metric.is_exact;
}

/* What rounding takes from a stack goes to the next, or 50,000 estimated stacks of 0.4 instructions
 * each would be missing from pprof's total. */
static void save_stacks(PprofWriter *writer, const CallTree *tree, const GArray *nodes,
                        size_t column)
{
    Pprof__SavedProfile *saved = writer->saved.profiles[column];
    const bool is_whole = has_whole_values(tree, saved->values_per_unit);
    saved->stack_count = nodes->len;
    saved->n_weights = is_whole ? 0 : nodes->len;
    saved->weights = pprof_writer_numbers(writer, saved->n_weights, sizeof *saved->weights);
    g_autofree int64_t *values = g_new(int64_t, nodes->len);
    double carried = 0;
    for (guint i = 0; i < nodes->len; i++) {
        const double weight = tree->nodes[g_array_index(nodes, NodeId, i)].self;
        const double owed = weight * saved->values_per_unit + carried;
        values[i] = llround(fmax(owed, 0));
        if (!is_whole) {
            saved->weights[i] = weight;
            carried = owed - (double)values[i];
        }
    }
    pprof_writer_add_samples(writer, tree, nodes, column, values);
}

static Pprof__SavedFigures **save_figures(PprofWriter *writer, const GArray *figures)
{
    Pprof__SavedFigures **saved =
        pprof_writer_messages(writer, figures->len, &pprof__saved_figures__descriptor);
    for (guint i = 0; i < figures->len; i++) {
        const FunctionWeight weight = g_array_index(figures, FunctionWeight, i);
        saved[i]->frame_location = pprof_lone_location(weight.symbol);
        saved[i]->self = weight.self;
        saved[i]->total = weight.total;
        saved[i]->calls = weight.calls;
    }
    return saved;
}

static Pprof__SavedCall **save_calls(PprofWriter *writer, const GArray *calls)
{
    Pprof__SavedCall **saved =
        pprof_writer_messages(writer, calls->len, &pprof__saved_call__descriptor);
    for (guint i = 0; i < calls->len; i++) {
        const CallWeight call = g_array_index(calls, CallWeight, i);
        saved[i]->caller_location = pprof_lone_location(call.caller);
        saved[i]->callee_location = pprof_lone_location(call.callee);
        saved[i]->weight = call.weight;
        saved[i]->count = call.count;
    }
    return saved;
}

static Pprof__SavedWait **save_waits(PprofWriter *writer, const GArray *waits,
                                     const SavedStacks *stacks)
{
    Pprof__SavedWait **saved =
        pprof_writer_messages(writer, waits->len, &pprof__saved_wait__descriptor);
    for (guint i = 0; i < waits->len; i++) {
        const WaitSite site = g_array_index(waits, WaitSite, i);
        saved[i]->stack = stacks->numbers[site.node];
        saved[i]->count = site.count;
        saved[i]->total_microseconds = site.total;
        saved[i]->longest_microseconds = site.longest;
    }
    return saved;
}

static void save_run(PprofWriter *writer, const RunWeights *run, const SavedStacks *stacks,
                     Pprof__SavedRun *saved)
{
    const guint count = run->stacks->len;
    saved->total = run->total;
    saved->samples = run->samples;
    saved->elapsed_seconds = run->elapsed;
    saved->n_stack_steps = saved->n_weights = count;
    saved->stack_steps = pprof_writer_numbers(writer, count, sizeof *saved->stack_steps);
    saved->weights = pprof_writer_numbers(writer, count, sizeof *saved->weights);
    int32_t previous = 0;
    for (guint i = 0; i < count; i++) {
        const StackWeight stack = g_array_index(run->stacks, StackWeight, i);
        saved->stack_steps[i] = (int32_t)stacks->numbers[stack.node] - previous;
        saved->weights[i] = stack.self;
        previous += saved->stack_steps[i];
    }
}

static void save_lists(PprofWriter *writer, const Profile *profile, const SavedStacks *stacks,
                       Pprof__SavedProfile *saved)
{
    saved->n_stated = profile->stated->len;
    saved->stated = save_figures(writer, profile->stated);
    saved->n_lines = profile->lines->len;
    saved->lines = save_figures(writer, profile->lines);
    saved->n_calls = profile->calls->len;
    saved->calls = save_calls(writer, profile->calls);
    saved->n_waits = profile->waits->len;
    saved->waits = save_waits(writer, profile->waits, stacks);
    saved->n_runs = profile->runs->len;
    saved->runs = pprof_writer_messages(writer, saved->n_runs, &pprof__saved_run__descriptor);
    for (guint i = 0; i < profile->runs->len; i++)
        save_run(writer, &g_array_index(profile->runs, RunWeights, i), stacks, saved->runs[i]);
}

static bool fail_for_size(const Input *input, GError **error)
{
    return fail(error, ERROR_INPUT,
                "%s: its stacks are too many or too deep for a saved file; keep a part of them "
                "with --focus, --hide or --time",
                input->name);
}

/* Adds the frames of its stacks to `frame_count`. */
static bool save_profile(PprofWriter *writer, const Profile *profile, size_t column,
                         double *frame_count, GError **error)
{
    Pprof__SavedProfile *saved = writer->saved.profiles[column];
    g_auto(SavedStacks) stacks = list_stacks(profile);
    *frame_count += stacks.frame_count;
    if (*frame_count > MAX_FRAMES_OF_ALL_STACKS)
        return fail_for_size(profile->input, error);
    save_metric(writer, profile, column);
    if (!(tree_total(profile->tree) * saved->values_per_unit < MAX_TOTAL_VALUE)) {
        return fail(error, ERROR_INPUT,
                    "%s: its weights are too large for pprof's 64 bits; divide them with --per",
                    profile->input->name);
    }
    saved->total = profile->total;
    saved->samples = profile->samples;
    saved->samples_are_rounded = profile->samples_are_rounded;
    saved->lump = profile->lump;
    saved->operations = profile->operations;
    saved->is_filtered = profile->is_filtered;
    save_stacks(writer, profile->tree, stacks.nodes, column);
    save_lists(writer, profile, &stacks, saved);
    return true;
}

static void save_notes(PprofWriter *writer, const GArray *notes)
{
    Pprof__Profile *head = &writer->head;
    Pprof__Saved *saved = &writer->saved;
    head->n_comment_texts = saved->n_note_kinds = notes->len;
    head->comment_texts = pprof_writer_numbers(writer, notes->len, sizeof *head->comment_texts);
    saved->note_kinds = pprof_writer_numbers(writer, notes->len, sizeof *saved->note_kinds);
    for (guint i = 0; i < notes->len; i++) {
        head->comment_texts[i] = pprof_writer_text(writer, g_array_index(notes, Note, i).text);
        saved->note_kinds[i] = (Pprof__NoteKind)g_array_index(notes, Note, i).kind;
    }
}

static void save_description(PprofWriter *writer, const Input *input)
{
    Pprof__Saved *saved = &writer->saved;
    writer->head.default_column_text = writer->head.columns[0]->name_text;
    writer->head.duration_nanoseconds = llround(fmin(input->elapsed * 1e9, MAX_TOTAL_VALUE));
    saved->title_text = pprof_writer_text(writer, input->title);
    saved->elapsed_seconds = input->elapsed;
    saved->has_failed_runs = input->has_failed_runs;
    saved->facts = pprof_writer_messages(writer, input->facts->len, &pprof__saved_fact__descriptor);
    for (guint i = 0; i < input->facts->len; i++) {
        const Fact fact = g_array_index(input->facts, Fact, i);
        if (!g_strv_contains(PUBLIC_FACTS, fact.label))
            continue;
        saved->facts[saved->n_facts]->label_text = pprof_writer_text(writer, fact.label);
        saved->facts[saved->n_facts++]->value_text = pprof_writer_text(writer, fact.value);
    }
    save_notes(writer, input->notes);
}

bool export_pprof(const Input *input, GString *out, GError **error)
{
    if (!check_savable(input, error))
        return false;
    g_autoptr(GPtrArray) profiles = trimmed_profiles(input);
    const Profile *first = profiles->pdata[0];
    g_auto(PprofWriter) writer;
    pprof_writer_init(&writer, first->symbols, profiles->len);
    double frame_count = 0;
    for (guint i = 0; i < profiles->len; i++) {
        if (!save_profile(&writer, profiles->pdata[i], i, &frame_count, error))
            return false;
    }
    save_description(&writer, input);
    return pprof_writer_finish(&writer, out) || fail_for_size(input, error);
}
