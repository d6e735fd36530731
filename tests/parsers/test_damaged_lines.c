/* Damages one line at a time in every text fixture of every format. The result must be the same,
 * or differ by no more than that line's weight, or come with a warning or a refusal.
 *
 * A line's weight is what deleting it changes. A line that weighs nothing, such as a separator, may
 * still be part of a record, and has the weight of the nearest line above it that weighs something.
 * Of deleting a line, in turn, we can only ask that it makes up no name and no weight: in most
 * formats nothing shows that a whole line is missing. */
#include "parsers/format.h"
#include "tests/support.h"

/* Of each fixture, since the work grows with the square. */
enum { MAX_LINES = 200 };

typedef enum { DELETE, REPEAT, PREFIX, WRAP, GARBLE, DAMAGE_COUNT } Damage;

static const char *const DAMAGE_NAMES[DAMAGE_COUNT] = {"deleted", "repeated", "prefixed", "wrapped",
                                                       "garbled"};

typedef struct {
    Profile *profile;    /* NULL if the text was refused */
    GHashTable *weights; /* from a folded stack to its weight, a double */
} Result;

static void result_clear(Result *result)
{
    g_clear_pointer(&result->profile, profile_free);
    g_clear_pointer(&result->weights, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Result, result_clear)

static Result read_result(Span text, const Format *format)
{
    const ReadOptions options = {.format = format->sniff ? NULL : format->name,
                                 .reads_input_only = true};
    Result result = {profile_of_input(read_input_from_memory(text, "input", &options, NULL)),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_autofree char *folded = result.profile ? folded_text(result.profile) : g_strdup("");
    Span lines = span_of(folded);
    for (Span line, number; take_line(&lines, &line) && take_last_word(&line, &number);) {
        char *stack = span_copy(line);
        const double *earlier = g_hash_table_lookup(result.weights, stack);
        const double weight = g_ascii_strtod(number.data, NULL) + (earlier ? *earlier : 0);
        g_hash_table_replace(result.weights, stack, g_memdup2(&weight, sizeof weight));
    }
    return result;
}

/* The weight that stacks have in `a` beyond what they have in `b`. */
static double excess(const Result *a, const Result *b)
{
    double sum = 0;
    GHashTableIter stacks;
    g_hash_table_iter_init(&stacks, a->weights);
    for (gpointer stack, weight; g_hash_table_iter_next(&stacks, &stack, &weight);) {
        const double *other = g_hash_table_lookup(b->weights, stack);
        sum += MAX(*(const double *)weight - (other ? *other : 0), 0);
    }
    return sum;
}

static double distance(const Result *a, const Result *b)
{
    return MAX(excess(a, b), excess(b, a));
}

static bool warns(const Result *damaged, const Result *sound)
{
    for (guint i = 0; damaged->profile && i < damaged->profile->input->notes->len; i++) {
        const Note *note = &g_array_index(damaged->profile->input->notes, Note, i);
        if (note->kind == NOTE_DAMAGE && !input_has_note(sound->profile->input, note->text))
            return true;
    }
    return !damaged->profile;
}

/* A figure names its metric and its unit, so a change of either is there to be seen. */
static bool measures_the_same(const Profile *a, const Profile *b)
{
    return a->metric.unit == b->metric.unit && g_strcmp0(a->metric.name, b->metric.name) == 0;
}

static bool has_new_function(const Result *damaged, const Result *sound)
{
    const Profile *profile = damaged->profile;
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Symbol *frame = profile_frame(profile, id);
        if (profile_node(profile, id)->total > 0 && kind_is_function(frame->kind) &&
            symbols_find(sound->profile->symbols, symbol_name(frame), false) == NO_SYMBOL)
            return true;
    }
    return false;
}

static GString *damaged_text(Span text, Span line, Damage damage, GRand *random)
{
    const Span bare = span_trim(line);
    const gssize start = line.data - text.data;
    const gssize inside = bare.data - text.data + g_rand_int_range(random, 0, (gint32)bare.length);
    GString *copy = span_append(g_string_new(NULL), text);
    switch (damage) {
    case DELETE:
        return g_string_erase(copy, start, MIN((gssize)line.length + 1, (gssize)copy->len - start));
    case REPEAT:
        return g_string_insert_len(g_string_insert_c(copy, start, '\n'), start, line.data,
                                   (gssize)line.length);
    case PREFIX:
        return g_string_insert(copy, start, "[job 7] ");
    case WRAP:
        return g_string_insert_c(copy, inside, '\n');
    default:
        copy->str[inside] = '?';
        return copy;
    }
}

typedef struct {
    const Format *format;
    const char *name;
    Span text;
    Result sound;
    GRand *random;
    double line_weight; /* of the current line */
} Fixture;

/* In these a line speaks for a whole branch, whose weight other lines state again. So deleting it
 * does not tell its weight, and damage may move the branch; the sum must still hold. */
static bool has_overlapping_lines(const Format *format)
{
    return format == &perf_report_format;
}

static double sum_of(const Result *result)
{
    return tree_total(result->profile->tree);
}

static double heaviest_row_or_call(const Profile *profile)
{
    double heaviest = 0;
    for (NodeId id = 1; id < profile->tree->count; id++)
        heaviest = fmax(heaviest, profile_node(profile, id)->self);
    for (guint i = 0; i < profile->stated->len; i++)
        heaviest = fmax(heaviest, g_array_index(profile->stated, FunctionWeight, i).self);
    for (guint i = 0; i < profile->calls->len; i++)
        heaviest = fmax(heaviest, g_array_index(profile->calls, CallWeight, i).weight);
    return heaviest;
}

static bool is_acceptable(const Fixture *fixture, const Result *result, Damage damage)
{
    const Result *sound = &fixture->sound;
    if (warns(result, sound) || !measures_the_same(result->profile, sound->profile))
        return true;
    const double slack = sum_of(sound) * 1e-9;
    if (has_overlapping_lines(fixture->format))
        return fabs(sum_of(result) - sum_of(sound)) <= fixture->line_weight + sum_of(sound) * 0.01;
    /* Rows with no total are means or maxima, which a line can raise by its absence. Estimated
     * stacks all shift with the count of one call. */
    if (isnan(sound->profile->total) || profile_has_estimated_stacks(sound->profile))
        return fabs(sum_of(result) - sum_of(sound)) <= heaviest_row_or_call(sound->profile) + slack;
    if (damage == DELETE)
        return sum_of(result) <= sum_of(sound) + slack && !has_new_function(result, sound);
    /* A repeat of a record's first line adds a record, and takes that line from the other. The
     * halves of a number are two numbers. */
    const bool makes_two =
        damage == REPEAT || (damage == WRAP && fixture->format == &values_format);
    return distance(result, sound) <= fixture->line_weight * (makes_two ? 2 : 1) + slack;
}

/* Returns the number of faults, each of which it prints. */
static size_t check_line(Fixture *fixture, Span line, size_t number)
{
    size_t faults = 0;
    for (Damage damage = DELETE; damage < DAMAGE_COUNT; damage++) {
        g_autoptr(GString) text = damaged_text(fixture->text, line, damage, fixture->random);
        g_auto(Result) result = read_result(span_of_string(text), fixture->format);
        const double moved = distance(&result, &fixture->sound);
        if (damage == DELETE && moved > 0)
            fixture->line_weight = result.profile ? moved : (double)INFINITY;
        if (is_acceptable(fixture, &result, damage))
            continue;
        faults++;
        const Span rest =
            span_after(span_of_string(text), (size_t)(line.data - fixture->text.data));
        print_error("%s/%s:%zu, %s, moves %g in silence; the line weighs %g:\n%.*s\n",
                    fixture->format->name, fixture->name, number, DAMAGE_NAMES[damage], moved,
                    fixture->line_weight, SPAN_ARGS(span_head(rest, MIN(line.length + 1, 200))));
    }
    return faults;
}

static size_t check_fixture(const Format *format, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *bytes = NULL;
    gsize length = 0;
    assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    if (g_str_has_suffix(name, ".expected") || memchr(bytes, '\0', length))
        return 0;
    const Span text = {bytes, length};
    g_auto(Result) sound = read_result(text, format);
    assert_non_null(sound.profile);
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(name));
    Fixture fixture = {format, name, text, sound, random, 0};

    size_t faults = 0;
    size_t number = 1;
    for (Span rest = text, line; number <= MAX_LINES && take_line(&rest, &line); number++) {
        if (line.length > 0)
            faults += check_line(&fixture, line, number);
    }
    return faults;
}

static void no_damaged_line_does_more_harm_in_silence(void **state)
{
    size_t faults = 0;
    for (const Format *const *format = FORMATS; *format; format++) {
        g_autofree char *folder =
            g_build_filename(SOURCE_ROOT, "tests/fixtures", (*format)->name, NULL);
        g_autoptr(GDir) listing = (*format)->is_binary ? NULL : g_dir_open(folder, 0, NULL);
        for (const char *name; listing && (name = g_dir_read_name(listing));)
            faults += check_fixture(*format, folder, name);
    }
    assert_int_equal(faults, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_damaged_line_does_more_harm_in_silence)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
