#include "layout/tree/figures.h"

#include <math.h>

/* The most of the width that numbers may take. */
#define FIGURES_PART 0.27
#define NARROW_FIGURES_PART 0.21

static const NumberText NOTHING = {"·"};

typedef struct {
    const char *prefix;
    double size;
} Multiple;

/* Large counts share one multiple, which the head names, so that their digits line up. */
static Multiple multiple_of(const Profile *profile)
{
    static const Multiple multiples[] = {{"P ", 1e15}, {"T ", 1e12}, {"G ", 1e9}, {"M ", 1e6}};
    const bool is_count =
        unit_seconds(profile->unit) == 0 && !g_str_equal(profile->unit, UNIT_BYTES);
    for (size_t i = 0; is_count && i < G_N_ELEMENTS(multiples); i++) {
        if (tree_total(profile->tree) >= 10 * multiples[i].size)
            return multiples[i];
    }
    return (Multiple){"", 1};
}

static NumberText head_of(const Sheet *sheet, FigureKind kind)
{
    static const char *const heads[] = {
        [FIGURE_WAITS] = "waits", [FIGURE_TOTAL] = "total",        [FIGURE_CHANGE] = "change",
        [FIGURE_SELF] = "self",   [FIGURE_SELF_CHANGE] = "change",
    };
    const Profile *profile = sheet->profile;
    const char *word = kind == FIGURE_TOTAL && profile->is_reversed ? "share" : heads[kind];
    if (kind == FIGURE_WEIGHT)
        word = unit_seconds(profile->unit) > 0 ? "time" : profile->unit;
    NumberText head;
    g_snprintf(head.text, sizeof head.text, "%s%s",
               kind == FIGURE_WEIGHT ? multiple_of(profile).prefix : "", word);
    return head;
}

static double change_of(const Sheet *sheet, const Row *row, FigureKind kind)
{
    const Comparison *comparison = sheet->comparison;
    const NodeId old = comparison->node_before[row->last];
    const Node before = old == NO_NODE ? (Node){0} : *profile_node(comparison->before, old);
    if (kind == FIGURE_CHANGE)
        return comparison_change(comparison, before.total, row_total(sheet, row));
    return comparison_change(comparison, before.self, row_self(sheet, row));
}

static NumberText weight_text(const Profile *profile, double weight)
{
    const double size = multiple_of(profile).size;
    if (size == 1)
        return number_in_column(weight, profile->unit);
    if (tree_total(profile->tree) >= 1000 * size)
        return weight < size / 2 ? (NumberText){"<1"} : number_grouped(round(weight / size));
    NumberText number = {"<0.01"};
    if (weight >= size / 200)
        g_snprintf(number.text, sizeof number.text, "%.2f", weight / size);
    return number;
}

static NumberText text_of(const Figures *figures, const Sheet *sheet, const Row *row,
                          FigureKind kind)
{
    const Profile *profile = sheet->profile;
    if (kind == FIGURE_WEIGHT)
        return weight_text(profile, row_total(sheet, row));
    if (kind == FIGURE_TOTAL)
        return number_percent(profile_share(profile, row_total(sheet, row)));
    if (row->last == ROOT)
        return (NumberText){""};
    if (kind == FIGURE_WAITS)
        return number_grouped(figures->waits[row->last]);
    if (kind == FIGURE_SELF) {
        const double self = profile_share(profile, row_self(sheet, row));
        return self > 1e-9 ? number_percent(self) : NOTHING;
    }
    const double change = change_of(sheet, row, kind);
    return fabs(change) >= 0.05 ? number_change(change) : NOTHING;
}

static bool applies(const Sheet *sheet, FigureKind kind)
{
    const Profile *profile = sheet->profile;
    switch (kind) {
    case FIGURE_WAITS:
        return profile->waits->len > 0 && unit_seconds(profile->unit) > 0;
    case FIGURE_WEIGHT:
        return !g_str_equal(profile->unit, UNIT_PERCENT);
    case FIGURE_CHANGE:
        return sheet->comparison;
    case FIGURE_SELF:
        return !profile->is_reversed;
    case FIGURE_SELF_CHANGE:
        return sheet->comparison && !profile->is_reversed;
    default:
        return true;
    }
}

/* The least width is that of a usual share, so that the columns of panels line up. */
static double width_of(const Figures *figures, const Sheet *sheet, FigureKind kind)
{
    const Style *style = sheet->style;
    double width = fmax(text_width(style, head_of(sheet, kind).text, FACE_REGULAR),
                        text_width(style, "88.8%", FACE_REGULAR));
    for (guint i = 0; i < sheet->outline.rows->len; i++) {
        const NumberText figure = text_of(figures, sheet, outline_row(&sheet->outline, i), kind);
        width = fmax(width, text_width(style, figure.text, FACE_REGULAR));
    }
    return width;
}

static double *count_waits(const Profile *profile)
{
    double *waits = g_new0(double, profile->tree->count);
    for (guint i = 0; i < profile->waits->len; i++) {
        const WaitSite *site = &g_array_index(profile->waits, WaitSite, i);
        waits[site->node] += site->count;
    }
    for (NodeId id = profile->tree->count - 1; id > ROOT; id--)
        waits[profile_node(profile, id)->parent] += waits[id];
    return waits;
}

Figures figures_new(const Sheet *sheet)
{
    /* Waits end in leaves, so their time says more than a column of self. */
    static const FigureKind by_need[2][FIGURE_KINDS] = {
        {FIGURE_TOTAL, FIGURE_CHANGE, FIGURE_SELF, FIGURE_SELF_CHANGE, FIGURE_WEIGHT, FIGURE_WAITS},
        {FIGURE_TOTAL, FIGURE_CHANGE, FIGURE_WEIGHT, FIGURE_WAITS, FIGURE_SELF, FIGURE_SELF_CHANGE},
    };
    const bool has_waits = applies(sheet, FIGURE_WAITS);
    Figures figures = {.waits = has_waits ? count_waits(sheet->profile) : NULL};
    double widths[FIGURE_KINDS] = {0};
    double room =
        (sheet_is_narrow(sheet) ? NARROW_FIGURES_PART : FIGURES_PART) * sheet->request->width;
    for (size_t i = 0; i < FIGURE_KINDS; i++) {
        const FigureKind kind = by_need[has_waits][i];
        if (!applies(sheet, kind))
            continue;
        const double width = width_of(&figures, sheet, kind);
        room -= width + sheet_gap(sheet);
        widths[kind] = room >= 0 || kind == FIGURE_TOTAL || kind == FIGURE_CHANGE ? width : 0;
    }
    for (FigureKind kind = 0; kind < (FigureKind)FIGURE_KINDS; kind++) {
        if (widths[kind] > 0) {
            figures.right += widths[kind] + (figures.right > 0 ? sheet_gap(sheet) : 0);
            figures.rights[kind] = figures.right;
        }
    }
    return figures;
}

void figures_clear(Figures *figures)
{
    g_free(figures->waits);
}

static void draw_figure(const Sheet *sheet, Line line, double right, Color color, const char *text)
{
    if (*text)
        draw_text(line.drawing, sheet->style, (Point){right, line.middle},
                  (Pen){color, .align = ALIGN_RIGHT}, text);
}

void figures_draw_heads(const Figures *figures, const Sheet *sheet, Line line)
{
    for (FigureKind kind = 0; kind < (FigureKind)FIGURE_KINDS; kind++) {
        if (figures->rights[kind] > 0)
            draw_figure(sheet, line, figures->rights[kind], sheet->style->theme->muted,
                        head_of(sheet, kind).text);
    }
}

static Color color_of(const Sheet *sheet, const Row *row, FigureKind kind)
{
    const Theme *theme = sheet->style->theme;
    if (row->last == ROOT)
        return theme->muted;
    if (kind == FIGURE_CHANGE || kind == FIGURE_SELF_CHANGE)
        return theme_change_ink(theme, change_of(sheet, row, kind));
    const bool is_hot = kind == FIGURE_SELF && row_is_hot(sheet, row);
    return kind == FIGURE_TOTAL || is_hot ? theme->ink : theme->muted;
}

void figures_draw(const Figures *figures, const Sheet *sheet, Line line)
{
    for (FigureKind kind = 0; kind < (FigureKind)FIGURE_KINDS; kind++) {
        if (figures->rights[kind] > 0)
            draw_figure(sheet, line, figures->rights[kind], color_of(sheet, line.row, kind),
                        text_of(figures, sheet, line.row, kind).text);
    }
}
