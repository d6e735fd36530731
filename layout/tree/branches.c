#include "layout/tree/branches.h"

#include <math.h>

/* Indents, in ems. */
#define WIDEST_STEP 1.1
#define EASY_STEP 0.85
#define NARROWEST_STEP 0.5

/* Of the figure's width: what indents may take at their easy step, and at their narrowest. */
#define EASY_PART 0.16
#define GREATEST_PART 0.25

size_t branches_most_forks(const ChartRequest *request)
{
    const double width = request->width / request->style->font_size;
    /* In the narrowest figure, numbers and a name leave room for no more than two. */
    return (size_t)fmax(fmin(GREATEST_PART * width, (width - 16) / 2) / NARROWEST_STEP, 1);
}

Branches branches_new(const Sheet *sheet, double left)
{
    const Style *style = sheet->style;
    double depth = 1;
    double forks = 1;
    for (guint i = 0; i < sheet->outline.rows->len; i++) {
        depth = fmax(depth, outline_row(&sheet->outline, i)->depth);
        forks = fmax(forks, outline_row(&sheet->outline, i)->forks);
    }
    const double room = EASY_PART * sheet->request->width / style->font_size;
    const bool only_forks_indent = depth * EASY_STEP > room;
    const double step = room / (only_forks_indent ? forks : depth);
    const double widest = sheet_is_narrow(sheet) && !only_forks_indent ? 0.75 : WIDEST_STEP;
    return (Branches){style_snap(style, left),
                      style_snap(style, CLAMP(step, NARROWEST_STEP, widest) * style->font_size),
                      only_forks_indent};
}

static double dot_radius(const Style *style)
{
    return 0.19 * style->font_size;
}

/* The middle of a pixel, so that a dot sits evenly on its line in a PNG. */
static double joint_x(const Branches *branches, const Sheet *sheet, const Row *row)
{
    const uint32_t level = branches->only_forks_indent ? row->forks : row->depth;
    return branches->left + level * branches->step + sheet->style->hairline / 2;
}

double branches_text_left(const Branches *branches, const Sheet *sheet, const Row *row)
{
    return joint_x(branches, sheet, row) + 0.55 * sheet->style->font_size;
}

static double joint_y(const Sheet *sheet, double top, size_t place)
{
    const Style *style = sheet->style;
    return top + (double)place * sheet->row_height +
           style_snap(style, sheet->row_height / 2 - style->hairline / 4) + style->hairline / 2;
}

static void draw_link(const Sheet *sheet, Drawing *drawing, double x, double top, double bottom)
{
    const Style *style = sheet->style;
    plot_note(sheet->plot, "Down a heavy line, each row %s the next.",
              sheet->profile->is_reversed ? "is called by" : "calls");
    const PathStep steps[] = {{STEP_MOVE, .to = {x, top}}, {STEP_LINE, .to = {x, bottom}}};
    drawing_add_path(drawing, steps, G_N_ELEMENTS(steps),
                     (Stroke){.width = 0.12 * style->font_size}, style->theme->muted);
}

void branches_draw(const Branches *branches, const Sheet *sheet, Drawing *drawing, size_t first,
                   size_t end, double top)
{
    const Style *style = sheet->style;
    const Theme *theme = style->theme;
    for (size_t i = 0; i < end; i++) {
        const Row *row = outline_row(&sheet->outline, i);
        if (row->last_callee == NO_ROW || row->last_callee < first)
            continue;
        const double from = i < first ? top : joint_y(sheet, top, i - first);
        const double to = row->last_callee < end
                              ? joint_y(sheet, top, row->last_callee - first) + style->hairline / 2
                              : top + (double)(end - first) * sheet->row_height;
        const double x = joint_x(branches, sheet, row);
        /* A straight link is heavier than the rail that siblings hang on, which it resembles. */
        if (joint_x(branches, sheet, outline_row(&sheet->outline, row->last_callee)) == x)
            draw_link(sheet, drawing, x, from, to);
        else
            draw_vertical_rule(drawing, style, x, from, to, theme->rule);
    }
    for (size_t i = first; i < end; i++) {
        const Row *row = outline_row(&sheet->outline, i);
        const Point joint = {joint_x(branches, sheet, row), joint_y(sheet, top, i - first)};
        const Row *caller = row->caller == NO_ROW ? row : outline_row(&sheet->outline, row->caller);
        const double from = joint_x(branches, sheet, caller);
        if (from < joint.x)
            draw_horizontal_rule(drawing, style, from, joint.x, joint.y, theme->rule);
        if (row->last != ROOT)
            draw_dot(drawing, joint, dot_radius(style),
                     row->is_match ? theme->highlight : theme->muted);
    }
}
