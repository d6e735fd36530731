/* The callers, the callees and the hot lines of the functions that matter most. */
#include "analysis/graph/neighbours.h"
#include "analysis/ranking.h"

#include "analysis/names/sentence_name.h"
#include "layout/common/paragraph.h"
#include "layout/report/hot_lines.h"
#include "layout/report/listing.h"
#include "layout/report/sections.h"

#include <math.h>

enum { FUNCTION_COUNT = 5, CAUSE_COUNT = 3, MAX_NEIGHBOURS = 5 };

/* In percent. A function with less is not among the hottest, though few have more. */
#define MIN_OWN_SHARE 0.5

/* In ems. */
#define GUTTER 2.5

static double weight_among(const GArray *neighbours, SymbolId symbol)
{
    for (guint i = 0; i < neighbours->len; i++) {
        if (g_array_index(neighbours, Neighbour, i).symbol == symbol)
            return g_array_index(neighbours, Neighbour, i).weight;
    }
    return 0;
}

static void add_neighbour(Listing *listing, const Chapter *chapter, Neighbour neighbour,
                          const GArray *old)
{
    const Comparison *comparison = chapter->input.comparison;
    g_autofree char *name = sentence_name(chapter->profile, neighbour.symbol);
    listing_add(listing, name);
    listing_add(listing, neighbour.count > 0 ? number_grouped(neighbour.count).text : NULL);
    listing_add(listing, number_percent(profile_share(chapter->profile, neighbour.weight)).text);
    Change change = {old ? weight_among(old, neighbour.symbol) : 0, .after = neighbour.weight};
    change.percent = old ? comparison_change(comparison, change.before, change.after) : 0;
    listing_add(listing, old ? comparison_change_text(comparison, change).text : NULL);
}

static Drawing *draw_side(const Chapter *chapter, SymbolId function, CallSide side, double width)
{
    const Comparison *comparison = chapter->input.comparison;
    g_autoptr(GArray) neighbours = neighbours_of(chapter->profile, function, side);
    g_autoptr(GArray) old = comparison ? neighbours_of(comparison->before, function, side) : NULL;
    g_autoptr(Listing) listing = listing_new(chapter->document->style);
    listing_add_column(listing, side == SIDE_CALLERS ? "called from" : "calls", LISTED_TEXT);
    listing_add_column(listing, "times", LISTED_MUTED_NUMBER);
    listing_add_column(listing, "share", LISTED_NUMBER);
    listing_add_column(listing, "change", LISTED_MUTED_NUMBER);
    const guint shown = neighbours->len > MAX_NEIGHBOURS + 1 ? MAX_NEIGHBOURS : neighbours->len;
    for (guint i = 0; i < shown; i++)
        add_neighbour(listing, chapter, g_array_index(neighbours, Neighbour, i), old);
    if (shown < neighbours->len || shown == 0)
        listing_add(
            listing,
            shown > 0
                ? number_printf("and %s more", number_grouped(neighbours->len - shown).text).text
                : "none listed");
    return listing_draw(listing, width, 0.4 * chapter->document->height);
}

static char *figures_of(const Chapter *chapter, FunctionWeight function)
{
    const Profile *profile = chapter->profile;
    return g_strdup_printf("%s self · %s total",
                           number_percent(profile_share(profile, function.self)).text,
                           number_percent(profile_share(profile, function.total)).text);
}

static void draw_function(Drawing *drawing, const Chapter *chapter, FunctionWeight function)
{
    const Document *document = chapter->document;
    const Style *style = document->style;
    const double gutter = GUTTER * style->font_size;
    g_autofree char *figures = figures_of(chapter, function);
    g_autofree char *name = qualified_name(profile_symbol(chapter->profile, function.symbol));
    const Box name_box = {0, drawing->height,
                          document->width - gutter - text_width(style, figures, FACE_REGULAR),
                          3 * style->line};
    const double top =
        name_box.y +
        draw_paragraph(drawing, style, name_box, (Pen){style->theme->ink, .face = FACE_BOLD}, name);
    draw_text(drawing, style, (Point){document->width, name_box.y + style->line / 2},
              (Pen){style->theme->muted, .align = ALIGN_RIGHT}, figures);
    drawing->height = top;
    const double half = (document->width - gutter) / 2;
    for (CallSide side = SIDE_CALLERS; side <= SIDE_CALLEES && chapter_has_calls(chapter); side++) {
        g_autoptr(Drawing) calls = draw_side(chapter, function.symbol, side, half);
        drawing_place(drawing, calls, (Point){side == SIDE_CALLERS ? 0 : half + gutter, top});
    }
    g_autoptr(Drawing) lines = hot_lines_draw(chapter, function.symbol, document->width);
    if (lines)
        drawing_place(drawing, lines,
                      (Point){0, drawing->height + style_snap(style, 0.4 * style->font_size)});
}

/* As FunctionWeight: the hottest, or the causes that are still there. */
static GArray *chosen_functions(const Chapter *chapter)
{
    const Comparison *comparison = chapter->input.comparison;

    g_autofree FunctionWeight *weights = functions_by_symbol(chapter->profile);
    GArray *functions = g_array_new(false, false, sizeof(FunctionWeight));
    g_autoptr(Ranking) hottest = comparison ? NULL : ranking_of(chapter->profile);
    for (size_t i = 0; hottest && i < MIN(hottest->count, FUNCTION_COUNT); i++) {
        if (profile_share(chapter->profile, hottest->rows[i].values[0].value) >= MIN_OWN_SHARE)
            g_array_append_val(functions, weights[hottest->rows[i].symbol]);
    }
    for (guint i = 0; comparison && i < comparison->causes->len && functions->len < CAUSE_COUNT;
         i++) {
        FunctionWeight *weight = &weights[g_array_index(comparison->causes, Cause, i).function];
        if (weight->total > 0)
            g_array_append_vals(functions, weight, 1);
        weight->total = 0; /* Two new calls of one function are one entry. */
    }
    return functions;
}

void add_callers_and_callees(const Chapter *chapter)
{
    const Profile *profile = chapter->profile;
    if (!chapter_has_calls(chapter) && profile->lines->len == 0)
        return;
    Document *document = chapter->document;
    const char *title = chapter_has_calls(chapter) ? "Callers and callees" : "Hot lines";
    const bool is_pruned = profile_has_pruned_stacks(profile);
    g_autofree char *subtitle =
        g_strconcat(chapter->input.comparison ? "Of the causes." : "Of the hottest functions.",
                    is_pruned ? " Calls count only the paths that the input lists." : "", NULL);
    g_autoptr(GArray) functions = chosen_functions(chapter);
    for (guint i = 0; i < functions->len; i++) {
        Block block = {.gap = document->style->row, .is_nested = true};
        if (i == 0)
            block = (Block){chapter_heading(chapter, title, subtitle),
                            document_section_gap(document), g_strdup(title), .is_nested = true};
        else
            block.drawing = drawing_new();
        draw_function(block.drawing, chapter, g_array_index(functions, FunctionWeight, i));
        document_add(document, block);
    }
}
