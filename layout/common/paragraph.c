#include "layout/common/paragraph.h"

#include <math.h>

/* Between the parts of a heading. A line that ends there needs none. */
#define SEPARATOR " · "

static bool prefix_fits(const Style *style, Pen pen, const char *text, size_t length, double width)
{
    g_autofree char *prefix = g_strndup(text, length);
    return pen_width(style, pen, prefix) <= width;
}

static size_t character_start(const char *text, size_t offset)
{
    while (offset > 0 && (text[offset] & 0xC0) == 0x80)
        offset--;
    return offset;
}

/* The most bytes of `text` that fit, but at least one character. */
static size_t fitting_length(const Style *style, Pen pen, const char *text, double width)
{
    size_t high = strnlen(text, (size_t)fmax(width / style->font_size * MAX_BYTES_PER_EM, 8));
    size_t low = (size_t)(g_utf8_next_char(text) - text);
    if (text[high] == '\0' && pen_width(style, pen, text) <= width)
        return high;
    while (low < high) {
        const size_t middle = (low + high + 1) / 2;
        if (prefix_fits(style, pen, text, character_start(text, middle), width))
            low = middle;
        else
            high = middle - 1;
    }
    return character_start(text, low);
}

/* Whether a number such as the `1.03` of `(1.03` ends at `end`; `p99` and `x86_64` are none. */
static bool ends_in_number(const char *text, size_t end)
{
    size_t start = end;
    while (start > 0 && strchr("0123456789.,", text[start - 1]))
        start--;
    return start < end && g_ascii_isdigit(text[end - 1]) &&
           (start == 0 || !(g_ascii_isalpha(text[start - 1]) || text[start - 1] == '_'));
}

/* Any word but those that link a number to another. */
static bool may_be_unit(const char *word)
{
    static const char *const links[] = {"of ", "to ", "and ", "against "};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        if (g_str_has_prefix(word, links[i]))
            return false;
    }
    return g_unichar_isalpha(g_utf8_get_char(word));
}

/* Whether the space at `at` is one of those in "1.03 s", "24.8 G cycles" or "848 ± 63 ms". */
static bool is_in_quantity(const char *text, size_t at)
{
    const Span before = {text, at};
    const char *after = text + at + 1;
    if (span_ends_with(before, "±") || g_str_has_prefix(after, "±"))
        return true;
    size_t end = at;
    if (strchr("kMGTP", text[at - 1]))
        end -= span_ends_with(span_head(before, at - 1), " ") ? 2 : 1;
    return ends_in_number(text, end) && may_be_unit(after);
}

/* Moves a break at a space back to the start of the quantity that it would split, unless that
 * starts the line. */
static size_t break_outside_quantity(const char *text, size_t space)
{
    for (size_t at = space; at > 0; at--) {
        if (text[at] == ' ' && !is_in_quantity(text, at) && !span_ends_with((Span){text, at}, " ·"))
            return at;
    }
    return space;
}

/* Between parts, or at a space; failing that, after the punctuation of a long name. */
static size_t break_before(const char *text, size_t fitting)
{
    if (text[fitting] == '\0')
        return fitting;
    for (size_t at = fitting; at > fitting / 2; at--) {
        if (g_str_has_prefix(text + at, SEPARATOR))
            return at;
    }
    for (size_t at = fitting; at > fitting / 2; at--) {
        if (text[at] == ' ')
            return break_outside_quantity(text, at);
    }
    for (size_t at = fitting; at > fitting / 2; at--) {
        if (strchr(":_/.,<(", text[at - 1]) && text[at] != ':')
            return at;
    }
    const char *space = memrchr(text, ' ', fitting);
    return space && space > text && strcspn(space + 1, " ") < fitting
               ? break_outside_quantity(text, (size_t)(space - text))
               : fitting;
}

/* Where the line's last sentence or clause ends, or 0 if that would leave too little of it. */
static size_t last_stop(const char *text, size_t length)
{
    for (size_t at = length; at > length / 3; at--) {
        if (text[at] == ' ' && (text[at - 1] == '.' || text[at - 1] == ':'))
            return at;
    }
    return 0;
}

/* The clause that would run over into the last line starts that line instead, if all of it fits
 * there: the height is the same, and no word is left alone. */
static size_t line_length(const Style *style, Pen pen, const char *text, double width)
{
    const size_t length = break_before(text, fitting_length(style, pen, text, width));
    const size_t stop = text[length] ? last_stop(text, length) : 0;
    const char *rest = stop ? text + stop + 1 : "";
    return *rest && rest[fitting_length(style, pen, rest, width)] == '\0' ? stop : length;
}

GPtrArray *paragraph_wrap(const Style *style, Pen pen, const char *text, double width,
                          size_t max_lines)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    while (*text && lines->len < max_lines) {
        size_t length = line_length(style, pen, text, width);
        const bool is_cut = text[length] != '\0' && lines->len + 1 == max_lines;
        if (is_cut)
            length = fitting_length(style, pen, text, width - pen_width(style, pen, "…"));
        g_ptr_array_add(lines, g_strdup_printf("%.*s%s", (int)length, text, is_cut ? "…" : ""));
        text += length;
        text += g_str_has_prefix(text, SEPARATOR) ? strlen(SEPARATOR) : strspn(text, " ");
    }
    return lines;
}

double paragraph_line_height(const Style *style, Pen pen)
{
    return pen.size > 0 ? style_snap(style, style->line * pen.size / style->font_size)
                        : style->line;
}

double draw_paragraph(Drawing *drawing, const Style *style, Box box, Pen pen, const char *text)
{
    const double line = paragraph_line_height(style, pen);
    const size_t max_lines = (size_t)fmin(fmax(box.height / line + 0.01, 1), 10000);
    g_autoptr(GPtrArray) lines = paragraph_wrap(style, pen, text, box.width, max_lines);
    for (guint i = 0; i < lines->len; i++)
        draw_text(drawing, style, (Point){box.x, box.y + (i + 0.5) * line}, pen, lines->pdata[i]);
    return lines->len * line;
}

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || (c & 0x80);
}

/* As the `py)` of `(cart.py)`. */
static bool is_extension(const char *at)
{
    const size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz");
    return at[-1] == '.' && length <= 4 && (at[length] == ')' || at[length] == ':');
}

/* The strictest rule that lets a line start at `at`, which is not the name's first character. */
static BreakRule rule_at(const char *at)
{
    const char before = at[-1];
    if (before == ' ' ||
        (strchr(".:/,`", before) && !strchr(".:/ ", *at) && !g_ascii_isdigit(*at) &&
         !is_extension(at)) ||
        (strchr("(<[", *at) && is_word_character(before) && !strchr(")>]", at[1])))
        return BREAK_AT_PART;
    if ((strchr("_-", before) && is_word_character(*at)) || (*at == '$' && before != '$'))
        return BREAK_AT_WORD;
    const bool starts_capitalized_word =
        g_ascii_isupper(*at) &&
        (g_ascii_islower(before) || (g_ascii_isalnum(before) && g_ascii_islower(at[1])));
    /* Chinese and Japanese have no spaces, and may break between any two characters. */
    return starts_capitalized_word || g_unichar_iswide(g_utf8_get_char(at)) ? BREAK_AT_CAPITAL
                                                                            : BREAK_ANYWHERE;
}

static bool may_break(const char *line, const char *at, BreakRule rule)
{
    if (*at == '\0')
        return true;
    if (rule == BREAK_ANYWHERE)
        return !g_unichar_iszerowidth(g_utf8_get_char(at));
    /* Leading underscores stay with their word, in `std::__sort` too, and a last letter makes no
     * line. */
    const char *word_end = at;
    while (word_end > line && strchr("_$", word_end[-1]))
        word_end--;
    const bool is_leading = word_end == line || (word_end < at && word_end[-1] == ':');
    return rule_at(at) <= rule && !is_leading && at[1] != '\0';
}

/* The length of the longest start of `text` that fits and ends at a break; 0 if there is none. */
static size_t name_line_length(const Style *style, const char *text, LineLimits limits,
                               BreakRule rule)
{
    g_autoptr(GString) piece = g_string_new(NULL);
    double width = 0;
    const char *end = text;
    for (const char *at = text; *at;) {
        at = g_utf8_next_char(at);
        if (!may_break(text, at, rule))
            continue;
        const bool ends_in_space = at[-1] == ' ';
        g_string_append_len(g_string_truncate(piece, 0), end, at - end - ends_in_space);
        width += text_width(style, piece->str, limits.face);
        if (width > limits.width + 1e-6)
            break;
        width += ends_in_space ? text_width(style, " ", limits.face) : 0;
        end = at;
    }
    return (size_t)(end - text);
}

/* Returns the number of lines that it put in `lines`, or 0 if the name does not fit. */
static unsigned break_by_rule(const Style *style, const char *name, LineLimits limits,
                              BreakRule rule, GString *lines)
{
    for (unsigned count = 1; count <= limits.max_lines; count++) {
        const size_t length = name_line_length(style, name, limits, rule);
        if (length == 0)
            return 0;
        g_string_append_len(lines, name, (gssize)(length - (name[length - 1] == ' ')));
        name += length;
        if (*name == '\0')
            return count;
        g_string_append_c(lines, '\n');
    }
    return 0;
}

char *wrap_name(const Style *style, const char *name, LineLimits limits)
{
    const double width = text_width(style, name, limits.face);
    if (width <= limits.width + 1e-6)
        return g_strdup(name);
    char *best = NULL;
    for (BreakRule rule = BREAK_AT_PART; rule <= limits.loosest && limits.max_lines > 1; rule++) {
        if (width > limits.max_lines * (limits.width + style->font_size) ||
            (best && rule == BREAK_ANYWHERE))
            break;
        g_autoptr(GString) lines = g_string_new(NULL);
        const unsigned count = break_by_rule(style, name, limits, rule, lines);
        if (count > 0) {
            g_free(best);
            best = g_strdup(lines->str);
            limits.max_lines = count - 1;
        }
    }
    return best;
}
