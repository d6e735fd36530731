#include "layout/graph/box_text.h"

#include <math.h>

/* Between a label and the figures beside it, in ems. */
#define FIGURE_GAP 0.6

/* In ems. No label is cut shorter than this. */
#define SHORTEST_LIMIT 8

/* Self gets a figure if it is this much of all that is drawn, or of the function's total. */
#define NOTABLE_OF_ALL 0.02
#define NOTABLE_OF_TOTAL 0.25

static bool has_notable_self(const Profile *profile, const GraphFunction *function)
{
    return function->weight.self >= fmin(NOTABLE_OF_ALL * tree_total(profile->tree),
                                         NOTABLE_OF_TOTAL * function->weight.total);
}

/* `32.6%`, `self 30.2% of 32.6%`, `self 4.0%`, or in a comparison `32.6% · +13.4`. */
static NumberText write_figures(const ChartInput *input, const GraphFunction *function)
{
    const Profile *profile = input->profiles[0];
    const NumberText total = number_percent(profile_share(profile, function->weight.total));
    const NumberText self = number_percent(profile_share(profile, function->weight.self));
    NumberText figures = total;
    if (input->comparison) {
        const double before = function->before.total;
        const double change = comparison_change(input->comparison, before, function->weight.total);
        g_snprintf(figures.text, sizeof figures.text, "%s · %s%s", total.text,
                   before > 0 ? "" : "new ", number_change(change).text);
    } else if (has_notable_self(profile, function)) {
        const bool is_all = g_str_equal(self.text, total.text);
        g_snprintf(figures.text, sizeof figures.text, "self %s%s%s", self.text,
                   is_all ? "" : " of ", is_all ? "" : total.text);
    }
    return figures;
}

/* A box cannot go without a label, so a name that no cut sets apart gets a number. */
static const char *choose_label(Labeler *labeler, const Symbol *symbol, size_t index, Face face,
                                double width)
{
    const char *label = label_symbol(labeler, symbol, face, width);
    if (label)
        return label;
    g_autofree char *numbered = g_strdup_printf("%s #%zu", symbol->name, index + 1);
    label = label_text(labeler, numbered, face, width);
    return label ? label : label_text(labeler, strrchr(numbered, '#'), face, INFINITY);
}

BoxText *box_texts_new(const ChartRequest *request, const Shortlist *shortlist, TextLimits limits)
{
    const Style *style = request->style;
    const double label_width =
        fmin(limits.label * style->font_size,
             fmax(limits.label_part * request->width, SHORTEST_LIMIT * style->font_size));
    BoxText *texts = g_new(BoxText, shortlist->functions->len);
    for (size_t i = 0; i < shortlist->functions->len; i++) {
        const GraphFunction *function = shortlist_function(shortlist, i);
        BoxText *text = &texts[i];
        text->face = function->is_highlighted ? FACE_BOLD : FACE_REGULAR;
        text->label = choose_label(request->labeler, function->symbol, i, text->face, label_width);
        text->figures = write_figures(&request->input, function);

        const double label = text_width(style, text->label, text->face);
        const double figures = text_width(style, text->figures.text, FACE_REGULAR);
        const double padding = 2 * BOX_PADDING * style->font_size;
        text->line_width = label + FIGURE_GAP * style->font_size + figures + padding;
        const bool wraps =
            has_notable_self(shortlist->request.profile, function) ||
            text->line_width > fmin(limits.line * style->font_size, 0.75 * request->width);
        text->width = wraps ? fmax(label, figures) + padding : text->line_width;
    }
    return texts;
}

double box_text_height(const Style *style, const BoxText *text, double width)
{
    return style->row + (width < text->line_width ? style_snap(style, 1.2 * style->font_size) : 0);
}
