#include "parsers/perf/script/frame.h"

#include "parsers/common/names.h"

enum {
    ADDRESS_COLUMNS = 16,
    MIN_ADDRESS_DIGITS = 4, /* of a sample; `dd` and `cc1` are commands */
};

bool perf_fills_address_column(const char *before, Span word)
{
    return span_end(word) - before > ADDRESS_COLUMNS && word.length <= ADDRESS_COLUMNS &&
           word.length >= MIN_ADDRESS_DIGITS && span_is_hex(word);
}

static const char *module_start(Span text)
{
    if (text.length < 3 || span_end(text)[-1] != ')')
        return NULL;
    const char *open = span_find_last(text, '(');
    const bool is_plain = open && (open[1] == '/' || open[1] == '[');
    open = is_plain ? open : find_opening_parenthesis(text);
    return open && (open == text.data || open[-1] == ' ') ? open : NULL;
}

bool perf_parse_frame(Span line, PerfFrame *frame)
{
    /* perf's own layout: a tab, the address in a column of fixed width, a space. */
    if (line.length > ADDRESS_COLUMNS + 2 && line.data[0] == '\t' &&
        line.data[ADDRESS_COLUMNS + 1] == ' ' && g_ascii_isxdigit(line.data[ADDRESS_COLUMNS]) &&
        (line.data[1] == ' ' ? line.data[2] == ' ' && line.data[3] == ' ' && line.data[4] == ' '
                             : span_starts_with(line, "\tffff"))) {
        frame->address = (Span){line.data + 1, ADDRESS_COLUMNS};
        line = span_after(line, ADDRESS_COLUMNS + 2);
    } else if (take_word(&line, &frame->address) && span_is_hex(frame->address)) {
        line = span_trim_start(line);
    } else {
        return false;
    }
    const char *open = module_start(line);
    const Span module = open ? span_between(open + 1, span_end(line) - 1) : SPAN("");
    frame->is_inlined = span_is(module, "inlined");
    frame->module = frame->is_inlined ? SPAN("") : name_without_offset(module);
    frame->symbol = name_without_offset(open ? span_trim_end(span_between(line.data, open)) : line);
    frame->file = SPAN("");
    frame->line = 0;
    return true;
}

static inline Span cut_before(Span text, const char *mark)
{
    const char *found = span_find(text, mark);
    return found ? span_trim_end(span_between(text.data, found)) : text;
}

static Span without_labelled_fields(Span text)
{
    if (!span_contains(text, ":") && !span_contains(text, "="))
        return text;
    static const char *const labels[] = {" ilen: ", " insn: ", " => ", " ABI:", "\t IPC: "};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        text = cut_before(text, labels[i]);
    return text;
}

/* A frame ends with its module, or else with its symbol's offset. */
static Span without_later_fields(Span text)
{
    const size_t before_module = cut_before(cut_before(text, " (/"), " ([").length;
    size_t depth = 0;
    for (size_t i = before_module; i < text.length; i++) {
        depth += text.data[i] == '(';
        if (text.data[i] == ')' && --depth == 0)
            return span_head(text, i + 1);
    }
    Span rest = span_after(text, cut_before(text, "+0x").length);
    Span offset = {0};
    return take_word(&rest, &offset) && !span_starts_with(rest, " (")
               ? span_between(text.data, span_end(offset))
               : text;
}

static bool is_page_size(Span word)
{
    return span_is(word, "N/A") || (word.length > 1 && strchr("KMG", span_end(word)[-1]) &&
                                    span_is_digits(span_head(word, word.length - 1)));
}

static Span without_page_sizes(Span text)
{
    for (Span rest = text, word; take_last_word(&rest, &word) && is_page_size(word);)
        text = rest;
    return text;
}

/* Of several addresses, the sample's is the last with the best score: a module after it counts
 * most, then a symbol. */
static void keep_if_better(Span field, PerfFrame *best, int *best_score)
{
    PerfFrame frame;
    if (!perf_parse_frame(without_later_fields(without_page_sizes(field)), &frame))
        return;
    const int score = 1 + (frame.symbol.length > 0) + 2 * perf_names_module(&frame);
    if (score >= *best_score) {
        *best = frame;
        *best_score = score;
    }
}

bool perf_parse_header_frame(Span rest, PerfFrame *frame)
{
    if (rest.length == 0)
        return false;
    rest = without_labelled_fields(rest);
    /* A data address, a weight or the fields of a tracepoint may come first. */
    int score = 0;
    const char *field = rest.data;
    const char *before = rest.data;
    for (Span text = rest, word; take_word(&text, &word); before = text.data) {
        if (perf_fills_address_column(before, word)) {
            keep_if_better(span_between(field, before), frame, &score);
            field = word.data;
        }
    }
    keep_if_better(span_from(rest, field), frame, &score);
    const bool is_tracepoint = span_contains(rest, "=") && !span_ends_with(rest, ")");
    return score > 0 && (!is_tracepoint || perf_names_module(frame));
}

bool perf_frame_is_sample(Span line, const PerfFrame *frame)
{
    return line.data[0] == ' ' && span_end(frame->address) - line.data == ADDRESS_COLUMNS + 1;
}

bool perf_parse_source_line(Span line, PerfFrame *frame)
{
    const bool is_inlined = take_suffix(&line, " (inlined)");
    line = span_trim(cut_before(without_labelled_fields(line), " (discriminator "));
    if (line.length == 0 || span_contains(line, " "))
        return false;
    if (take_line_number(&line, &frame->line)) {
        frame->file = frame->line > 0 ? line : SPAN("");
    } else if (!span_ends_with(line, ":?") && !span_ends_with(line, "]")) {
        return false;
    }
    frame->is_inlined |= is_inlined;
    return true;
}

/* `0x4005f0/0x400620/P/-/-/3`, or with symbols and modules in place of the addresses. */
static bool has_branch_flags(Span text)
{
    return span_contains(text, "/-/-/") || span_contains(text, "/X/-/") ||
           span_contains(text, "/X/A/");
}

/* `\tname+12:`, or `\t00000000004005f0\tmov ...`, as -F +brstackinsn lists the code that ran. */
static bool is_disassembly(Span line)
{
    Span first = {0};
    if (!take_prefix(&line, "\t") || !take_field(&line, '\t', &first))
        return false;
    return span_ends_with(first, ":") ||
           (first.length == ADDRESS_COLUMNS && span_is_hex(first) && line.data);
}

bool perf_is_trailing_fields(Span line)
{
    static const char *const starts[] = {
        "ABI:",        "ilen: ",           "insn: ",          "IPC: ", "BPF output: ",
        "BPF string:", "... not reaching", "mismatch of LBR", "=> ",   NULL,
    };
    Span text = span_trim_start(line);
    if (span_starts_with_any(text, starts))
        return true;
    if (is_disassembly(line) || has_branch_flags(text))
        return true;
    const bool is_source_code = take_prefix(&text, "|") && span_leading_digits(text).length > 0;
    const bool is_hex_dump = is_blank(line.data[0]) && span_is_hex(span_head(text, 4)) &&
                             span_starts_with(span_after(text, 4), ": ");
    line = without_page_sizes(line);
    const bool is_physical_address =
        line.length == ADDRESS_COLUMNS && line.data[0] == ' ' && span_is_hex(span_trim_start(line));
    return is_source_code || is_hex_dump || is_physical_address || line.length == 0;
}
