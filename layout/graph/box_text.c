#include "layout/graph/box_text.h"

#include <math.h>

/* In ems. */
#define NUMBERS_GAP 0.6
#define PATTERN_GAP 2.4 /* the same in a box whose pattern, which avoids the text, must show */
#define MIN_LABEL_WIDTH 8

enum { MAX_LABEL_LINES = 3 };

/* Self gets a number if it is this much of all that is drawn, or of the function's total. */
#define NOTABLE_OF_ALL 0.02
#define NOTABLE_OF_TOTAL 0.25

static bool has_notable_self(const Profile *profile, const GraphFunction *function)
{
    return !kind_is_wait(function->symbol->kind) &&
           function->weight.self >= fmin(NOTABLE_OF_ALL * tree_total(profile->tree),
                                         NOTABLE_OF_TOTAL * function->weight.total);
}

/* `32.6%`, `self 30.2% of 32.6%`, `self 4.0% · 120 calls`, or in a comparison `32.6% · +13.4%`. */
static NumberText write_numbers(const ChartInput *input, const GraphFunction *function)
{
    const Profile *profile = input->profiles[0];
    const NumberText total = number_percent(profile_share(profile, function->weight.total));
    const NumberText self = number_percent(profile_share(profile, function->weight.self));
    NumberText numbers = total;
    if (input->comparison && graph_function_is_new_and_large(function)) {
        numbers = number_printf("%s · new", total.text);
    } else if (input->comparison) {
        numbers =
            number_printf("%s · %s%s", total.text, graph_function_is_new(function) ? "new " : "",
                          comparison_change_text(input->comparison, function->change).text);
    } else if (has_notable_self(profile, function)) {
        const bool is_all = g_str_equal(self.text, total.text);
        numbers =
            number_printf("self %s%s%s", self.text, is_all ? "" : " of ", is_all ? "" : total.text);
    }
    return with_call_count(numbers, function->before.calls, function->weight.calls);
}

/* A box cannot go without a label, so a name that no cut sets apart gets a number. */
static Label choose_label(Labeler *labeler, const Symbol *symbol, size_t index, Face face,
                          double width)
{
    Label label = label_wrapped(labeler, symbol, face, width, MAX_LABEL_LINES);
    g_autofree char *numbered =
        label.text ? NULL : g_strdup_printf("%s #%zu", symbol->name, index + 1);
    if (!label.text)
        label = label_wrapped_text(labeler, numbered, face, width, MAX_LABEL_LINES);
    return label.text ? label
                      : label_wrapped_text(labeler, strrchr(numbered, '#'), face, INFINITY, 1);
}

static bool has_pattern(const ChartRequest *request, const GraphFunction *function)
{
    const FrameKind kind = function->symbol->kind;
    if (request->input.comparison)
        return graph_function_is_new(function);
    return request->style->theme->is_grey && (kind == KIND_COMMAND || kind_is_wait(kind));
}

BoxText *box_texts_new(const ChartRequest *request, const Shortlist *shortlist, TextLimits limits)
{
    const Style *style = request->style;
    const double label_width =
        fmin(limits.label * style->font_size,
             fmax(limits.label_part * request->width, MIN_LABEL_WIDTH * style->font_size));
    BoxText *texts = g_new(BoxText, shortlist->functions->len);
    for (size_t i = 0; i < shortlist->functions->len; i++) {
        const GraphFunction *function = shortlist_function(shortlist, i);
        BoxText *text = &texts[i];
        text->face = function->is_highlighted || function->is_cause ? FACE_BOLD : FACE_REGULAR;
        text->label = choose_label(request->labeler, function->symbol, i, text->face, label_width);
        text->numbers = write_numbers(&request->input, function);
        text->has_notable_self = has_notable_self(shortlist->request.profile, function);

        const double numbers = text_width(style, text->numbers.text, FACE_REGULAR);
        const double padding = 2 * BOX_PADDING * style->font_size;
        const double gap = has_pattern(request, function) ? PATTERN_GAP : NUMBERS_GAP;
        text->line_width = text->label.width + gap * style->font_size + numbers + padding;
        const bool has_numbers_under =
            text->has_notable_self || function->is_cause || text->label.line_count > 1 ||
            text->line_width > fmin(limits.line * style->font_size, 0.75 * request->width);
        text->width =
            has_numbers_under ? fmax(text->label.width, numbers) + padding : text->line_width;
    }
    return texts;
}

double box_text_height(const Style *style, const BoxText *text, double width)
{
    return style->row + label_extra_height(style, text->label) +
           (width < text->line_width ? style_snap(style, 1.2 * style->font_size) : 0);
}
