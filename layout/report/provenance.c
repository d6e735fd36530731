/* What the input lacks, and where it came from. */
#include "analysis/comparison/verdict_text.h"
#include "analysis/selection/redaction.h"
#include "config.h"
#include "layout/common/wording.h"
#include "layout/report/listing.h"
#include "layout/report/sections.h"

#include <math.h>

static Listing *labelled_listing(const Chapter *chapter)
{
    Listing *listing = listing_new(chapter->document->style);
    listing_add_column(listing, NULL, LISTED_LABEL);
    listing_add_column(listing, NULL, LISTED_TEXT);
    return listing;
}

static void add_section(const Chapter *chapter, Listing *listing, const char *title)
{
    listing_fit(listing, chapter->document, INFINITY);
    listing_add_to(listing, chapter->document, chapter_heading(chapter, title, NULL), title);
}

static size_t add_line(Listing *listing, const char *label, const char *text)
{
    if (!text || !*text)
        return 0;
    listing_add(listing, label);
    listing_add(listing, text);
    return 1;
}

static size_t explain_placeholders(Listing *listing, const Profile *profile)
{
    static const char *const meanings[][2] = {
        {NAME_TRUNCATED, "Stands for callers that the input lost."},
        {NAME_NOT_LISTED, "Weight that the input counts but gives no call path for."},
        {NAME_UNKNOWN, "A frame with no symbol."},
    };
    g_autofree bool *is_used = profile_used_symbols(profile);
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        const SymbolId symbol = symbols_find(profile->symbols, span_of(meanings[i][0]), false);
        if (symbol != NO_SYMBOL && is_used[symbol])
            count += add_line(listing, meanings[i][0], meanings[i][1]);
    }
    return count;
}

static void add_notes(const Chapter *chapter)
{
    static const struct {
        NoteKind kind;
        const char *label;
    } kinds[] = {{NOTE_DAMAGE, "Damage"}, {NOTE_SELECTION, "Selection"}, {NOTE_LIMIT, "Limit"}};
    g_autoptr(Listing) listing = labelled_listing(chapter);
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
        chart_input_notes(&chapter->input, kinds[i].kind, notes);
        for (guint n = 0; n < notes->len; n++)
            count += add_line(listing, kinds[i].label, notes->pdata[n]);
    }
    const Comparison *comparison = chapter->input.comparison;
    g_autofree char *advice = comparison ? verdict_advice(comparison) : NULL;
    count += add_line(listing, "Advice", advice);
    count += explain_placeholders(listing, chapter->profile);
    if (count > 0)
        add_section(chapter, listing, "Notes");
}

static void describe_input(Listing *listing, const char *role, const Profile *profile,
                           bool shows_arguments)
{
    g_autofree char *input =
        g_strdup_printf("%s, read as %s", profile->input->name, profile->input->format);
    g_autofree char *measured = wording_measured(profile);
    add_line(listing, role, input);
    add_line(listing, "Measured", measured);
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint i = 0; i < profile->input->metrics->len; i++) {
        if (g_strcmp0(profile->input->metrics->pdata[i], profile->metric.name) != 0)
            wording_append(others, profile->input->metrics->pdata[i]);
    }
    add_line(listing, "Other metrics", others->str);
    for (guint i = 0; i < profile->input->facts->len; i++) {
        const Fact *fact = &g_array_index(profile->input->facts, Fact, i);
        g_autofree char *program = g_str_equal(fact->label, FACT_COMMAND) && !shows_arguments
                                       ? command_without_arguments(fact->value)
                                       : NULL;
        add_line(listing, fact->label, program ? program : fact->value);
    }
}

static void add_source(const Chapter *chapter, const char *options)
{
    const Comparison *comparison = chapter->input.comparison;
    const bool shows_arguments = chapter->figure->options.shows_arguments;
    g_autoptr(Listing) listing = labelled_listing(chapter);
    if (comparison)
        describe_input(listing, "Before", comparison->before, shows_arguments);
    describe_input(listing, comparison ? "After" : "Input", chapter->profile, shows_arguments);
    if (comparison) {
        g_autofree char *method = g_strdup_printf(
            "A change counts from %s%% of the total before. Each function is held against the "
            "unchanged rest, with a 95%% interval; grey changes are within noise.",
            number_grouped(comparison->threshold).text);
        add_line(listing, "Verdict", profile_has_rows(chapter->profile) ? NULL : method);
    }
    add_line(listing, "Drawn by", "flamepress " VERSION);
    g_autofree char *redacted = redact_text(options, chapter->figure->options.renames);
    add_line(listing, "Options", redacted);
    add_section(chapter, listing, "Source");
}

void add_ending(const Chapter *chapter, const char *options)
{
    add_notes(chapter);
    add_source(chapter, options);
}

double measure_ending(const Chapter *chapter, const char *options)
{
    g_autoptr(Document) scratch = document_new(chapter->document->style);
    Chapter trial = *chapter;
    trial.document = scratch;
    add_ending(&trial, options);
    return scratch->page == 0 ? scratch->used + document_section_gap(scratch) : 0;
}
