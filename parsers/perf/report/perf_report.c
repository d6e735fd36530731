/* The text of `perf report`, read in stages: tokens.h, parse.h, style.h and rebuild.h. This file
 * runs them and turns the result into a profile. */
#include "parsers/format.h"
#include "parsers/perf/report/counts.h"
#include "parsers/perf/report/notes.h"
#include "parsers/perf/report/parse.h"
#include "parsers/perf/report/rebuild.h"
#include "parsers/perf/report/rounding.h"
#include "parsers/perf/report/to_profile.h"
#include "parsers/perf/report/tokens.h"
#include "parsers/perf/report/weights.h"
#include "parsers/perf/report/wrapping.h"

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

/* Tells the style and weighs the chains by it. */
static Style interpret(Profile *profile, Report *report)
{
    separate_flat_chains(report);
    const bool period_is_fixed = recover_sample_counts(report);
    spread_rounding_error(report);
    report_index(report);
    if (report->has_counts && !counts_to_shares(report, period_is_fixed))
        profile_note(profile, NOTE_LIMIT, 0,
                     "Widths are estimates: the call chains count samples of unequal weight.");
    Style style = tell_style(report);
    const char *missing_column = column_that_chains_need(report, style);
    if (missing_column) {
        report_drop_chains(report);
        style.mode = MODE_NONE;
        profile_note(profile, NOTE_LIMIT, 0, "Call chains are left out: they need the %s column.",
                     missing_column);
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
    reader->line = find_wrapped_line(text);
    if (reader->line) {
        reader_fail(reader, "is a perf report whose lines were wrapped, as in mail; join them, or "
                            "get the report as a file");
        return;
    }
    g_autoptr(Report) report = report_parse(reader, text);
    if (reader_failed(reader) || report->rows->len == 0)
        return;
    const Style style = interpret(profile, report);
    g_autoptr(CallTree) shares = rebuild_tree(report, style);
    if (shares->exceeded) {
        reader_fail(reader, "%s", shares->exceeded);
        return;
    }
    deliver_profile(reader, report, style, shares);
    note_limits(profile, report, style, shares);
}

const Format perf_report_format = {
    .name = "perf-report",
    .summary = "the text of `perf report`, in any style",
    .sniff = sniff_perf_report,
    .read = read_perf_report,
};
