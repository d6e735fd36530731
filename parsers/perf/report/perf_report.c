/* The text of `perf report`, read in stages: tokens.h, parse.h, style.h with weights.h, rebuild.h
 * and to_profile.h. This file runs them. */
#include "parsers/format.h"
#include "parsers/perf/description.h"
#include "parsers/perf/report/level_mark.h"
#include "parsers/perf/report/line_breaks.h"
#include "parsers/perf/report/parse.h"
#include "parsers/perf/report/rebuild.h"
#include "parsers/perf/report/to_profile.h"
#include "parsers/perf/report/tokens.h"
#include "parsers/perf/report/weights.h"

#define MIN_NOTED_SHARE 5
/* By how much the estimates of a sound report may pass its total, beyond rounding. */
#define MAX_EXCESS 1

static bool is_heading(const Token *token)
{
    if (token->kind != TOKEN_COMMENT && token->kind != TOKEN_TEXT)
        return false;
    return span_starts_with(token->text, "Overhead  ") ||
           span_starts_with(token->text, "Children  ") ||
           span_contains(token->text, "Event count (approx.)") ||
           (token->kind == TOKEN_COMMENT && (span_starts_with(token->text, "Overhead") ||
                                             span_starts_with(token->text, "Baseline ")));
}

static Sniff sniff_perf_report(Span head)
{
    if (!memchr(head.data, '%', head.length))
        return SNIFF_NO;
    Lexer lexer = lexer_start(head);
    bool has_heading = false;
    size_t evidence = 0;
    for (Span line; take_line(&head, &line);) {
        Token token;
        for (lexer_set_line(&lexer, line); lexer_next(&lexer, &token);) {
            has_heading |= is_heading(&token);
            if (token.kind == TOKEN_ROW && has_heading)
                return SNIFF_CERTAIN;
            if (token.kind == TOKEN_ROW)
                evidence += is_digit(token.text.data[0]) && span_contains(token.text, "%") &&
                            find_level_mark(token.text);
            else if (token.kind == TOKEN_BRANCH || token.kind == TOKEN_TRUNK)
                evidence += evidence > 0;
            if (evidence > 1)
                return SNIFF_STRONG;
        }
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
        input_note(profile->input, NOTE_LIMIT, 0,
                   "Widths are estimates: the call chains count samples of unequal weight.");
    Style style = detect_style(report);
    const char *missing_column = column_that_chains_need(report, style);
    if (missing_column) {
        report_drop_chains(report);
        style.mode = MODE_NONE;
        input_note(profile->input, NOTE_LIMIT, 0,
                   "Call chains are left out: they need the %s column.", missing_column);
    }
    restore_first_frames(report, style);
    if (!weigh_chains(report, style, period_is_fixed ? report->samples : 0))
        input_note(profile->input, NOTE_DAMAGE, 0,
                   "Some branches outweigh their caller, and were scaled to fit.");
    return style;
}

static void warn_of_excess(Profile *profile, const Report *report, const CallTree *shares)
{
    const double sum = fmax(tree_total(shares), report_sum_of_self(report));
    if (sum > 100 + MAX_EXCESS + report->rows->len * ROUNDING)
        input_note(profile->input, NOTE_DAMAGE, 0,
                   "The report adds up to %s; some lines are damaged.", number_percent(sum).text);
}

static void read_perf_report(Reader *reader)
{
    Profile *profile = reader->profile;
    reader->line = find_wrapped_line(reader_head(reader));
    if (reader->line) {
        reader_fail(reader, "is a perf report whose lines were wrapped, as in mail; join them, or "
                            "get the report as a file");
        return;
    }
    g_autoptr(GString) command_line = g_string_new(NULL);
    g_autoptr(GPtrArray) reports = report_parse(reader, command_line);
    reader->line = 0;
    double without_callers = 0;
    double lost = 0;
    profile->total = 0;
    for (guint i = 0; i < reports->len && !reader_failed(reader); i++) {
        Report *report = reports->pdata[i];
        const Style style = interpret(profile, report);
        g_autoptr(CallTree) shares = rebuild_tree(report, style);
        if (shares->exceeded)
            reader_fail(reader, "%s", shares->exceeded);
        else if (i > 0 && report->total <= 0)
            reader_fail(reader, "has a section with no event count; choose one with --metric");
        else
            without_callers += add_report_to_profile(reader, report, style, shares);
        warn_of_excess(profile, report, shares);
        lost += report->lost_samples;
        profile->total += report->total > 0 ? report->total : 100;
        if (report->total <= 0)
            metric_set_unit(&profile->metric, UNIT_PERCENT);
    }
    /* Only now can the names of the threads show which of its words is the program. */
    perf_read_header_line(profile, span_of_string(command_line));
    perf_note_lost_samples(profile, lost, profile->samples);
    if (profile_share(profile, without_callers) >= MIN_NOTED_SHARE)
        input_note(profile->input, NOTE_LIMIT, 0, "Callers are missing for %s of the total.",
                   number_percent(profile_share(profile, without_callers)).text);
}

const Format perf_report_format = {
    .name = "perf-report",
    .summary = "the text of `perf report`, in any style",
    .sniff = sniff_perf_report,
    .read = read_perf_report,
};
