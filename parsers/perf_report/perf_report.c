/* The text of `perf report`, read in stages: tokens.h, parse.h, style.h and rebuild.h. This file
 * runs them and turns the result into a profile. */
#include "parsers/format.h"
#include "parsers/perf_report/parse.h"
#include "parsers/perf_report/rebuild.h"
#include "parsers/perf_report/rounding.h"
#include "parsers/perf_report/tokens.h"
#include "parsers/perf_report/weights.h"

#include <math.h>

/* Rows that do not overlap add up to 100, and rounding cannot take them past this. */
#define MOST_SELF 110

static Sniff sniff_perf_report(Span head)
{
    if (!memchr(head.data, '%', head.length))
        return SNIFF_NO;
    Lexer lexer = lexer_start(head);
    bool has_heading = false;
    size_t evidence = 0;
    for (Token token; lexer_next(&lexer, &token);) {
        if (token.kind == TOKEN_COMMENT || token.kind == TOKEN_TEXT) {
            has_heading |=
                span_starts_with(token.text, "Overhead  ") ||
                span_starts_with(token.text, "Children  ") ||
                span_contains(token.text, "Event count (approx.)") ||
                (token.kind == TOKEN_COMMENT && (span_starts_with(token.text, "Overhead") ||
                                                 span_starts_with(token.text, "Baseline ")));
        } else if (token.kind == TOKEN_ROW && has_heading) {
            return SNIFF_CERTAIN;
        } else if (token.kind == TOKEN_ROW) {
            evidence += is_digit(token.text.data[0]) && span_contains(token.text, "%") &&
                        find_level_mark(token.text);
        } else if (token.kind == TOKEN_BRANCH || token.kind == TOKEN_TRUNK) {
            evidence += evidence > 0;
        }
        if (evidence > 1)
            return SNIFF_STRONG;
    }
    return evidence > 0 ? SNIFF_LIKELY : SNIFF_NO;
}

/* Whole events where they are many, so that no digits are shown which the report never had. */
static double weight_of_share(const Profile *profile, double share)
{
    const double weight = share / 100 * profile->total;
    return profile->total >= 1e7 ? round(weight) : round(weight * 1e6) / 1e6;
}

typedef struct {
    Reader *reader;
    const Report *report;
    SymbolId *symbols; /* for each of the report's names; NO_SYMBOL until it is needed */
} Naming;

static SymbolId symbol_of(const Naming *naming, SymbolId name, FrameKind kind, Span module)
{
    if (naming->symbols[name] != NO_SYMBOL)
        return naming->symbols[name];
    const Symbol *spelled = &naming->report->names->items[name];
    Span text = symbol_name(spelled);
    if (spelled->kind == KIND_INLINED)
        take_suffix(&text, " (inlined)");
    kind = spelled->kind != KIND_UNSTATED ? spelled->kind : kind;
    return naming->symbols[name] = reader_frame(naming->reader, text, kind, module);
}

/* Chains have bare names, so the rows are named first, with their modules. */
static void state_rows(const Naming *naming)
{
    const Report *report = naming->report;
    Profile *profile = naming->reader->profile;
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        const FunctionWeight stated = {
            .symbol = symbol_of(naming, row->name, row->is_kernel ? KIND_KERNEL : KIND_UNSTATED,
                                row->module.data ? row->module : SPAN("")),
            .self = weight_of_share(profile, row->self),
            .total = report->has_children ? weight_of_share(profile, row->children) : (double)NAN,
        };
        g_array_append_val(profile->stated, stated);
    }
}

/* A module or a command that a row is named after ranks as if it were a function. */
static void name_rows_by_key(const Naming *naming)
{
    const Report *report = naming->report;
    for (size_t i = 0; i < report->rows->len; i++) {
        const SymbolId name = report_row(report, i)->name;
        naming->symbols[name] =
            reader_row_name(naming->reader, symbol_name(&report->names->items[name]));
    }
}

static void fill_profile(Reader *reader, const Report *report, Style style, const CallTree *shares)
{
    Profile *profile = reader->profile;
    g_autofree SymbolId *symbols = g_new(SymbolId, report->names->count);
    memset(symbols, 0xFF, report->names->count * sizeof *symbols);
    const Naming naming = {reader, report, symbols};
    if (report->has_symbols)
        state_rows(&naming);
    else if (style.mode == MODE_NONE)
        name_rows_by_key(&naming);

    g_autofree NodeId *nodes = g_new0(NodeId, shares->count);
    for (NodeId id = 1; id < shares->count; id++) {
        const Node *node = &shares->nodes[id];
        if (node->total <= NO_WEIGHT)
            continue;
        const SymbolId symbol = symbol_of(&naming, node->symbol, KIND_UNSTATED, SPAN(""));
        nodes[id] = tree_child(profile->tree, nodes[node->parent], symbol);
        tree_add(profile->tree, nodes[id], weight_of_share(profile, node->self));
    }
}

static void note_limits(Profile *profile, const Report *report, Style style, const CallTree *shares)
{
    if (report->cut_line)
        profile_note(profile, NOTE_DAMAGE, report->cut_line,
                     "The report is cut off inside a call chain.");
    if (style.mode == MODE_FRACTAL && style.order == ORDER_CALLER)
        profile_note(profile, NOTE_LIMIT, 0,
                     "Widths are estimates: fractal call chains leave out a caller's own time.");
    if (style.mode == MODE_GRAPH)
        profile_note(profile, NOTE_LIMIT, 0, "perf report leaves out small branches.");
    (void)shares;
}

static double sum_of_self(const Report *report)
{
    double sum = 0;
    for (size_t i = 0; i < report->rows->len; i++)
        sum += report_row(report, i)->self;
    return sum;
}

/* Tells the style and weighs the chains by it. */
static Style interpret(Profile *profile, Report *report)
{
    const bool period_is_fixed = recover_sample_counts(report);
    spread_rounding_error(report);
    report_index(report);
    if (report->has_counts && !counts_to_shares(report, period_is_fixed))
        profile_note(profile, NOTE_LIMIT, 0,
                     "Widths are estimates: the call chains count samples of unequal weight.");
    Style style = tell_style(report);
    if (style.rows_overlap && !report->has_symbols && style.mode != MODE_NONE) {
        report_drop_chains(report);
        style.mode = MODE_NONE;
        profile_note(profile, NOTE_LIMIT, 0,
                     "Call chains are left out: with Children they need a Symbol column.");
    }
    restore_first_frames(report, style);
    if (!weigh_chains(report, style, period_is_fixed ? report->samples : 0))
        profile_note(profile, NOTE_DAMAGE, 0,
                     "Some branches outweigh their caller, and were scaled to fit.");
    return style;
}

static void read_perf_report(Reader *reader)
{
    Profile *profile = reader->profile;
    Span text = {0};
    if (!reader_whole(reader, &text))
        return;
    g_autoptr(Report) report = report_parse(reader, text);
    if (reader_failed(reader) || report->rows->len == 0)
        return;
    if (sum_of_self(report) > MOST_SELF + report->rows->len * ROUNDING / 2) {
        reader_fail(reader, "has rows that add up to %s; give one report with its heading",
                    number_percent(sum_of_self(report)).text);
        return;
    }
    const Style style = interpret(profile, report);
    g_autoptr(CallTree) shares = rebuild_tree(report, style);
    if (shares->exceeded) {
        reader_fail(reader, "%s", shares->exceeded);
        return;
    }
    profile->total = report->total > 0 ? report->total : 100;
    if (!(report->total > 0))
        profile_set_unit(profile, UNIT_PERCENT);
    profile->samples = report->samples;
    profile->samples_are_rounded = report->samples_step > 1;
    fill_profile(reader, report, style, shares);
    note_limits(profile, report, style, shares);
}

const Format perf_report_format = {
    .name = "perf-report",
    .summary = "the text of `perf report`, in any style",
    .sniff = sniff_perf_report,
    .read = read_perf_report,
};
