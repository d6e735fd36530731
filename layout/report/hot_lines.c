#include "layout/report/hot_lines.h"

#include "analysis/names/frame_names.h"
#include "analysis/names/libraries.h"
#include "analysis/names/projection.h"
#include "analysis/selection/redaction.h"
#include "layout/report/listing.h"
#include "model/compare.h"
#include "model/text.h"

enum { MAX_HOT_LINES = 4, MAX_QUOTED_CHARACTERS = 160 };

#define MIN_OF_HOTTEST 0.05

typedef struct {
    const char *file; /* may be NULL */
    uint32_t number;
    FunctionWeight weight; /* zeros for a line that is only context */
} ShownLine;

static int compare_places(gconstpointer left, gconstpointer right)
{
    const ShownLine *a = left;
    const ShownLine *b = right;
    const int by_file = g_strcmp0(a->file, b->file);
    return by_file ? by_file : COMPARE(a->number, b->number);
}

static void add_context(GArray *shown, ShownLine line)
{
    for (guint i = 0; i < shown->len; i++) {
        if (compare_places(&g_array_index(shown, ShownLine, i), &line) == 0)
            return;
    }
    g_array_append_val(shown, line);
}

/* The hottest comes first. */
static GArray *choose_lines(const Profile *profile, SymbolId function)
{
    g_autoptr(GArray) lines = function_lines(profile, function);
    GArray *shown = g_array_new(false, false, sizeof(ShownLine));
    for (guint i = 0; i < MIN(lines->len, MAX_HOT_LINES); i++) {
        const FunctionWeight weight = g_array_index(lines, FunctionWeight, i);
        const Symbol *symbol = profile_symbol(profile, weight.symbol);
        const ShownLine line = {symbol_source(symbol), symbol->line, weight};
        if (weight.total >= MIN_OF_HOTTEST * g_array_index(lines, FunctionWeight, 0).total)
            g_array_append_val(shown, line);
    }
    return shown;
}

static char *quote(const ShownLine *line, const char *quoted_file, GStrv source,
                   const GArray *renames)
{
    if (!source || g_strcmp0(line->file, quoted_file) != 0 || line->number > g_strv_length(source))
        return NULL;
    const char *text = source[line->number - 1];
    text += strspn(text, " \t");
    /* First the whole line, since a cut might leave the start of a name that no pattern matches. */
    g_autofree char *whole = text_clean(span_of(text));
    g_autofree char *redacted = g_strchomp(redact_text(whole, renames));
    if (g_utf8_strlen(redacted, -1) <= MAX_QUOTED_CHARACTERS)
        return g_steal_pointer(&redacted);
    g_autofree char *start = g_utf8_substring(redacted, 0, MAX_QUOTED_CHARACTERS);
    return g_strconcat(start, "…", NULL);
}

static void add_line(Listing *listing, const Chapter *chapter, const ShownLine *line,
                     const char *text)
{
    const Profile *profile = chapter->profile;
    const Theme *theme = chapter->document->style->theme;
    const FunctionWeight weight = line->weight;
    g_autofree char *place =
        g_strdup_printf("%s%s%u", line->file ? path_tail(span_of(line->file), 1).data : "",
                        line->file ? ":" : "line ", line->number);
    listing_add(listing, weight.total > 0
                             ? number_percent(profile_share(profile, weight.total)).text
                             : NULL);
    listing_add(listing,
                weight.self > 0 ? number_percent(profile_share(profile, weight.self)).text : NULL);
    listing_add(listing, place);
    listing_add_styled(listing, text, weight.total > 0 ? theme->ink : theme->muted, FACE_REGULAR);
}

Drawing *hot_lines_draw(const Chapter *chapter, SymbolId function, double width)
{
    g_autoptr(GArray) shown = choose_lines(chapter->profile, function);
    if (shown->len == 0)
        return NULL;
    const ShownLine hottest = g_array_index(shown, ShownLine, 0);
    /* A library's `list.c` is not the user's file of that name. */
    const bool quotes = chapter->sources && hottest.file &&
                        symbol_is_own_code(profile_symbol(chapter->profile, function));
    g_auto(GStrv) source = quotes ? source_files_read(chapter->sources, hottest.file) : NULL;
    if (source && hottest.number > 1)
        add_context(shown, (ShownLine){hottest.file, .number = hottest.number - 1});
    if (source && hottest.number < g_strv_length(source))
        add_context(shown, (ShownLine){hottest.file, .number = hottest.number + 1});
    g_array_sort(shown, compare_places);

    g_autoptr(Listing) listing = listing_new(chapter->document->style);
    listing_add_column(listing, "total", LISTED_NUMBER);
    listing_add_column(listing, "self", LISTED_MUTED_NUMBER);
    listing_add_column(listing, "hot lines", LISTED_LABEL);
    listing_add_column(listing, NULL, LISTED_TEXT);
    for (guint i = 0; i < shown->len; i++) {
        g_autofree char *text = quote(&g_array_index(shown, ShownLine, i), hottest.file, source,
                                      chapter->figure->options.renames);
        add_line(listing, chapter, &g_array_index(shown, ShownLine, i), text);
    }
    return listing_draw(listing, width, 0.2 * chapter->document->height);
}
