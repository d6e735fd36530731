/* The callers and callees of the functions that matter most. */
#include "analysis/neighbours.h"

#include "layout/common/paragraph.h"
#include "layout/report/listing.h"
#include "layout/report/sections.h"

#include <math.h>

enum { FUNCTION_COUNT = 5, MAX_NEIGHBOURS = 5 };

/* In ems. */
#define GUTTER 2.5

/* The same calls in the baseline, as Neighbour; empty if it lacks the function. */
static GArray *neighbours_before(const Profile *before, const Symbol *function, CallSide side)
{
    const SymbolId old = symbols_find(before->symbols, symbol_name(function), false);
    return old == NO_SYMBOL ? g_array_new(false, false, sizeof(Neighbour))
                            : neighbours_of(before, old, side);
}

static double weight_by_name(const Profile *profile, const GArray *neighbours, const char *name)
{
    for (guint i = 0; i < neighbours->len; i++) {
        const Neighbour *neighbour = &g_array_index(neighbours, Neighbour, i);
        if (g_str_equal(profile_symbol(profile, neighbour->symbol)->name, name))
            return neighbour->weight;
    }
    return 0;
}

static Drawing *draw_side(const Chapter *chapter, SymbolId function, CallSide side, double width)
{
    const Profile *profile = chapter->profile;
    const Comparison *comparison = chapter->input.comparison;
    g_autoptr(GArray) neighbours = neighbours_of(profile, function, side);
    g_autoptr(GArray) old =
        comparison ? neighbours_before(comparison->before, profile_symbol(profile, function), side)
                   : NULL;
    g_autoptr(Listing) listing = listing_new(chapter->document->style);
    listing_add_column(listing, side == SIDE_CALLERS ? "called from" : "calls", COLUMN_WRAPPED);
    listing_add_column(listing, "share", COLUMN_FIGURE);
    if (comparison)
        listing_add_column(listing, "change", COLUMN_QUIET_FIGURE);
    const guint shown = neighbours->len > MAX_NEIGHBOURS + 1 ? MAX_NEIGHBOURS : neighbours->len;
    for (guint i = 0; i < shown; i++) {
        const Neighbour *neighbour = &g_array_index(neighbours, Neighbour, i);
        const char *name = profile_symbol(profile, neighbour->symbol)->name;
        listing_add(listing, name);
        listing_add(listing, number_percent(profile_share(profile, neighbour->weight)).text);
        if (comparison)
            listing_add(listing,
                        number_change(comparison_change(
                                          comparison, weight_by_name(comparison->before, old, name),
                                          neighbour->weight))
                            .text);
    }
    if (shown < neighbours->len || shown == 0) {
        g_autofree char *more =
            g_strdup_printf("and %s more", number_grouped(neighbours->len - shown).text);
        listing_add(listing, shown > 0 ? more : "none listed");
        listing_end_row(listing);
    }
    return listing_draw(listing, width, 0.6 * chapter->document->height);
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
    const Box name_box = {0, drawing->height,
                          document->width - gutter - text_width(style, figures, FACE_REGULAR),
                          3 * style->line};
    const double top =
        name_box.y + draw_paragraph(drawing, style, name_box,
                                    (Pen){style->theme->ink, .face = FACE_BOLD},
                                    profile_symbol(chapter->profile, function.symbol)->name);
    draw_text(drawing, style, (Point){document->width, name_box.y + style->line / 2},
              (Pen){style->theme->muted, .align = ALIGN_RIGHT}, figures);
    const double half = (document->width - gutter) / 2;
    g_autoptr(Drawing) callers = draw_side(chapter, function.symbol, SIDE_CALLERS, half);
    g_autoptr(Drawing) callees = draw_side(chapter, function.symbol, SIDE_CALLEES, half);
    drawing_place(drawing, callers, (Point){0, top});
    drawing_place(drawing, callees, (Point){half + gutter, top});
}

/* As FunctionWeight: the hottest, or those of them that changed most. */
static GArray *chosen_functions(const Chapter *chapter)
{
    if (!chapter->input.comparison)
        return functions_rank(chapter->profile, RANK_BY_SELF);
    g_autoptr(GArray) changes = comparison_functions(chapter->input.comparison, RANK_BY_SELF);
    GArray *functions = g_array_new(false, false, sizeof(FunctionWeight));
    for (guint i = 0; i < changes->len && functions->len < FUNCTION_COUNT; i++) {
        const FunctionChange *change = &g_array_index(changes, FunctionChange, i);
        if (change->after.self > 0 &&
            comparison_difference(chapter->input.comparison, change->before.self,
                                  change->after.self) != 0)
            g_array_append_val(functions, change->after);
    }
    return functions;
}

void add_callers_and_callees(const Chapter *chapter)
{
    if (!chapter_has_calls(chapter) || chapter->profile->is_reversed)
        return;
    Document *document = chapter->document;
    const char *title = "Callers and callees";
    g_autofree char *subtitle = g_strconcat(
        chapter->input.comparison ? "Of the functions that changed most."
                                  : "Of the hottest functions.",
        chapter->profile->stated->len > 0 ? " Calls count only the paths that the input lists."
                                          : "",
        NULL);
    g_autoptr(GArray) functions = chosen_functions(chapter);
    for (guint i = 0; i < MIN(functions->len, FUNCTION_COUNT); i++) {
        const FunctionWeight function = g_array_index(functions, FunctionWeight, i);
        if (!(function.self > 0))
            break;
        Block block = {.gap = document->style->row, .is_nested = true};
        if (i == 0)
            block = (Block){chapter_heading(chapter, title, subtitle),
                            document_section_gap(document), g_strdup(title), .is_nested = true};
        else
            block.drawing = drawing_new();
        draw_function(block.drawing, chapter, function);
        document_add(document, block);
    }
}
