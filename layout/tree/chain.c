#include "layout/tree/chain.h"

#include <math.h>

enum { MAX_NAMED = 32 };

/* In ems: the room for one name, and the least in which the first is worth cutting. */
#define MAX_NAME_WIDTH 18
#define MIN_CUT_WIDTH 7

typedef struct {
    const char *labels[MAX_NAMED]; /* by turns from the start and from the end */
    size_t count;
} Naming;

static const char *chain_arrow(const Profile *profile)
{
    return profile->is_reversed ? "‹" : "›";
}

static double space(const Sheet *sheet)
{
    return 0.3 * sheet->style->font_size;
}

static double spaced_width(const Sheet *sheet, const char *text)
{
    return text_width(sheet->style, text, FACE_REGULAR) + space(sheet);
}

static char *count_text(const Sheet *sheet, size_t count, bool follows_name)
{
    const char *arrow = chain_arrow(sheet->profile);
    return g_strconcat(follows_name ? arrow : "", number_grouped((double)count).text, arrow, NULL);
}

double chain_least_width(const Sheet *sheet, Chain chain)
{
    g_autofree char *text = count_text(sheet, chain.count, false);
    return chain.count > 0 ? spaced_width(sheet, text) : 0;
}

static NodeId frame_of_turn(Chain chain, size_t turn)
{
    return chain.frames[turn % 2 == 0 ? turn / 2 : chain.count - 1 - turn / 2];
}

static Naming choose_names(const Sheet *sheet, Chain chain, double room)
{
    const double type = sheet->style->font_size;
    const double arrow = spaced_width(sheet, chain_arrow(sheet->profile));
    Naming naming = {0};
    while (naming.count < MIN(chain.count, MAX_NAMED)) {
        const size_t unnamed = chain.count - naming.count - 1;
        g_autofree char *count = count_text(sheet, unnamed, true);
        const double mark = unnamed > 0 ? spaced_width(sheet, count) : arrow;
        const double width = fmin(room - mark - space(sheet), MAX_NAME_WIDTH * type);
        const Symbol *frame = profile_frame(sheet->profile, frame_of_turn(chain, naming.count));
        const char *label = label_symbol(sheet->request->labeler, frame, FACE_REGULAR, width);
        const double enough = (naming.count == 0 ? MIN_CUT_WIDTH : 2 * MIN_CUT_WIDTH) * type;
        if (!label || (width < enough && strstr(label, "…")))
            break;
        naming.labels[naming.count++] = label;
        room -= spaced_width(sheet, label) + arrow;
    }
    return naming;
}

static ItemId draw_word(const Sheet *sheet, Line line, double *x, const char *text)
{
    const ItemId item = draw_text(line.drawing, sheet->style, (Point){*x, line.middle},
                                  (Pen){.color = sheet->style->theme->muted}, text);
    *x = text_right(line.drawing, item) + space(sheet);
    return item;
}

static void draw_frame(const Sheet *sheet, Line line, double *x, NodeId node, const char *label)
{
    const double left = *x;
    const ItemId item = draw_word(sheet, line, x, label);
    const Box box = {left, line.middle - sheet->row_height / 2, *x - left, sheet->row_height};
    draw_tooltip(line.drawing, sheet->profile, profile_frame(sheet->profile, node)->name,
                 profile_node(sheet->profile, node)->total, box, item);
}

double chain_draw(const Sheet *sheet, Line line, Chain chain, double left, double room)
{
    const Naming naming = choose_names(sheet, chain, room);
    const size_t head_count = (naming.count + 1) / 2;
    const size_t unnamed = chain.count - naming.count;
    const char *arrow = chain_arrow(sheet->profile);
    for (size_t i = 0; i < head_count; i++) {
        draw_frame(sheet, line, &left, chain.frames[i], naming.labels[2 * i]);
        if (i + 1 < head_count || unnamed == 0)
            draw_word(sheet, line, &left, arrow);
    }
    if (unnamed > 0) {
        g_autofree char *count = count_text(sheet, unnamed, head_count > 0);
        draw_word(sheet, line, &left, count);
        plot_note(sheet->plot, "3%s\u00A0skips three frames.", arrow);
    }
    for (size_t i = naming.count / 2; i-- > 0;) {
        draw_frame(sheet, line, &left, frame_of_turn(chain, 2 * i + 1), naming.labels[2 * i + 1]);
        draw_word(sheet, line, &left, arrow);
    }
    return left;
}
