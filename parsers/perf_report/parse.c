#include "parsers/perf_report/parse.h"

#include "parsers/perf_common.h"
#include "parsers/perf_report/chains.h"
#include "parsers/perf_report/columns.h"

#include <math.h>

enum { HIERARCHY_INDENT = 3, HEAD_BYTES = 1 << 16 };

typedef struct {
    Reader *reader;
    Report *report;
    ChainReader chains;
    bool names_modules;

    bool is_skipping; /* the section is not the one to read */
    Span event;
    EventGroup group;
    Columns columns;     /* none until a heading or a row is seen */
    Span only_symbol;    /* of --symbols with one name, which then has no column */
    Cells cells;         /* of the latest row; in a hierarchy, also of those above it */
    size_t first_indent; /* of a hierarchy's first row, or 0 */
} Parser;

static void end_chains(Parser *parser, bool is_last)
{
    if (!chains_end(&parser->chains) && (is_last || !parser->report->cut_line))
        parser->report->cut_line = parser->reader->line;
}

/* `71K` or `612` */
static void take_sample_count(Span *text, double *count, double *step)
{
    bool is_percent = false;
    *text = span_trim_start(*text);
    if (!take_figure(text, count, &is_percent))
        return;
    *step = take_prefix(text, "K") ? 1e3 : take_prefix(text, "M") ? 1e6 : 1;
    *count *= *step;
}

/* Offers each of `anon group { a, b }`, `a, b` or `a`. Returns whether one is the one to read. */
static bool offer_events(Parser *parser, Span events)
{
    const char *brace = span_find(events, "{ ");
    if (brace && take_suffix(&events, " }") && brace + 2 <= span_end(events))
        events = span_between(brace + 2, span_end(events));
    EventGroup group = {0};
    Span chosen = {0};
    for (; events.length > 0 && !reader_failed(parser->reader); group.size++) {
        const char *comma = span_find(events, ", ");
        const Span event = comma ? span_between(events.data, comma) : events;
        if (reader_offer_metric(parser->reader, event) && !chosen.data) {
            chosen = event;
            group.chosen = group.size;
        }
        events = span_after(events, event.length + 2);
    }
    if (!chosen.data || parser->report->rows->len > 0)
        return false;
    parser->event = chosen;
    parser->group = group;
    return true;
}

/* `text` is like `71K of event 'cycles'`, or before 2012 `54K cycles`. */
static void begin_section(Parser *parser, Span text)
{
    double samples = 0;
    double step = 0;
    take_sample_count(&text, &samples, &step);
    const bool is_quoted = span_contains(text, "'");
    Span events = span_trim(text);
    if (is_quoted) {
        take_field(&text, '\'', &events);
        take_field(&text, '\'', &events);
    }
    /* An event with no samples, such as `dummy:u`, is nothing to choose. */
    parser->is_skipping = events.length > 0 ? samples == 0 || !offer_events(parser, events)
                                            : parser->report->rows->len > 0;
    if (parser->is_skipping && samples > 0 && parser->event.data &&
        span_equals(events, parser->event))
        profile_note(parser->reader->profile, NOTE_DAMAGE, parser->reader->line,
                     "Only the first of several reports of this event was read.");
    /* A group's heading adds up the samples and counts of all its events. */
    if (!parser->is_skipping && parser->group.size == 1) {
        parser->report->samples = samples;
        parser->report->samples_step = step;
    }
}

static void read_event_count(Parser *parser, Span text)
{
    static const char label[] = "Event count (approx.):";
    const char *start = span_find(text, label);
    Span count = {0};
    if (!start || parser->is_skipping || parser->group.size > 1)
        return;
    text = span_between(start + strlen(label), span_end(text));
    if (take_word(&text, &count) && parse_number(count, &parser->report->total))
        perf_set_event_unit(parser->reader->profile, parser->event.data ? parser->event : SPAN(""));
}

static bool starts_section(Span *text)
{
    Span rest = *text;
    if (!take_prefix(&rest, "Samples: ") && !take_prefix(&rest, "Events: "))
        return false;
    *text = span_trim_start(rest);
    return text->length > 0 && is_digit(text->data[0]);
}

/* The browser shows these lines with no `#`. */
static bool read_heading(Parser *parser, Span text)
{
    if (starts_section(&text)) {
        end_chains(parser, false);
        begin_section(parser, text);
        read_event_count(parser, text);
        return true;
    }
    return !parser->is_skipping && parser->report->rows->len == 0 &&
           columns_from_heading(text, parser->group, &parser->columns);
}

static void read_comment(Parser *parser, Span text)
{
    Profile *profile = parser->reader->profile;
    end_chains(parser, false);
    if (text.length == 0 || read_heading(parser, text))
        return;
    read_event_count(parser, text);
    if (take_prefix(&text, "Total Lost Samples: ")) {
        profile_add_fact(profile, "Lost samples", text);
    } else if (take_prefix(&text, "symbol: ")) {
        parser->only_symbol = span_trim(text);
    } else if (span_starts_with(text, "Baseline ")) {
        reader_fail(parser->reader, "is the output of `perf diff`; give the two recordings or "
                                    "their reports, the older one with --baseline");
    } else {
        g_autofree char *line = g_strdup_printf("# %.*s", SPAN_ARGS(span_head(text, 4096)));
        perf_read_header_line(profile, span_of(line));
    }
}

static bool read_figure(Span cell, double *value)
{
    bool is_percent = false;
    return cell.length > 0 && take_figure(&cell, value, &is_percent) && cell.length == 0;
}

static bool read_figures(const Parser *parser, Row *row)
{
    const Span *cells = parser->cells.of;
    const bool has_share = read_figure(cells[COLUMN_SELF], &row->self);
    double period = 0;
    if (parser->report->total > 0 && read_figure(cells[COLUMN_PERIOD], &period)) {
        const double share = 100 * period / parser->report->total;
        row->self = !has_share || fabs(share - row->self) <= ROUNDING ? share : row->self;
    } else if (!has_share) {
        return false;
    }
    read_figure(cells[COLUMN_SAMPLES], &row->samples);
    row->children = row->self;
    if (cells[COLUMN_CHILDREN].data && !read_figure(cells[COLUMN_CHILDREN], &row->children))
        return false;
    return row->self <= 100 + ROUNDING;
}

/* With no symbol, a row goes by its most particular key. */
static void name_row_by_key(const Parser *parser, Row *row)
{
    const Span *cells = parser->cells.of;
    Span key = cells[COLUMN_KEY].length > 0 ? cells[COLUMN_KEY] : cells[COLUMN_MODULE];
    if (key.length == 0)
        key = cells[COLUMN_COMMAND];
    row->name = symbols_intern(parser->report->names, key, KIND_UNSTATED);
}

static bool add_row(Parser *parser)
{
    Report *report = parser->report;
    const Span *cells = parser->cells.of;
    Row row = {.command = NO_SYMBOL, .module = cells[COLUMN_MODULE]};
    Span symbol = parser->only_symbol;
    if (cells[COLUMN_SYMBOL].data) {
        row.is_kernel = span_starts_with(cells[COLUMN_SYMBOL], "[k]") ||
                        span_starts_with(cells[COLUMN_SYMBOL], "[g]");
        symbol = span_trim(span_after(cells[COLUMN_SYMBOL], strlen("[k]")));
        if (symbol.length == 0)
            return false;
    }
    if (!read_figures(parser, &row) || columns_first_key(&parser->columns) == COLUMN_KINDS)
        return false;
    if (cells[COLUMN_COMMAND].length > 0)
        row.command = symbols_intern(report->names, cells[COLUMN_COMMAND], KIND_COMMAND);
    report->has_symbols = symbol.length > 0;
    if (report->has_symbols)
        row.name = report_name(report, symbol);
    else
        name_row_by_key(parser, &row);
    report_add_row(report, row);
    return true;
}

/* Only the deepest level holds rows. The levels above it give them their other cells. */
static bool split_hierarchy_row(Parser *parser, const Token *token, bool *is_deepest)
{
    const char *percent = memchr(token->text.data, '%', token->text.length);
    const size_t indent = token->column + (size_t)(percent ? percent - token->text.data : 0);
    if (parser->first_indent == 0)
        parser->first_indent = indent;
    const size_t level = (indent + 1 - parser->first_indent) / HIERARCHY_INDENT;
    if (level >= parser->columns.levels)
        return false;
    *is_deepest = level + 1 == parser->columns.levels;
    const Columns shown = columns_at_level(&parser->columns, level);
    return columns_split(&shown, token->text, &parser->cells);
}

static bool read_row(Parser *parser, const Token *token)
{
    end_chains(parser, false);
    if (parser->columns.count == 0) {
        if (!find_level_mark(token->text) && !parser->event.data)
            return false;
        parser->columns = columns_from_row(token->text, parser->group, parser->names_modules);
    }
    bool is_deepest = true;
    if (parser->columns.levels > 0 ? !split_hierarchy_row(parser, token, &is_deepest)
                                   : !columns_split(&parser->columns, token->text, &parser->cells))
        return false;
    if (!is_deepest)
        return true;
    if (!add_row(parser))
        return false;
    chains_begin(&parser->chains, token);
    return true;
}

/* False for a token that looks like data and cannot be read. */
static bool read_token(Parser *parser, const Token *token)
{
    if (token->kind == TOKEN_COMMENT) {
        read_comment(parser, token->text);
        return true;
    }
    if ((token->kind == TOKEN_TEXT && read_heading(parser, token->text)) || parser->is_skipping)
        return true;
    return token->kind == TOKEN_ROW ? read_row(parser, token) : chains_read(&parser->chains, token);
}

static void finish(const Parser *parser)
{
    Report *report = parser->report;
    const Columns *columns = &parser->columns;
    report->has_children = columns_have(columns, COLUMN_CHILDREN);
    report->symbol_is_first_key = columns_first_key(columns) == COLUMN_SYMBOL;
    if (report->names->exceeded)
        reader_fail(parser->reader, "%s", report->names->exceeded);
    if (report->rows->len == 0 && columns->count > 0 && !columns_have(columns, COLUMN_SELF))
        reader_fail(parser->reader, "has no Overhead or Self column; leave out perf's --fields");
    if (parser->group.chosen > 0 && report->links->len > report->rows->len) {
        report_drop_chains(report);
        profile_note(parser->reader->profile, NOTE_LIMIT, 0,
                     "perf prints call chains only for the first event of a group.");
    }
}

Report *report_parse(Reader *reader, Span text)
{
    const Span head = span_head(text, HEAD_BYTES);
    Lexer lexer = lexer_start(text);
    Parser parser = {
        .reader = reader,
        .report = report_new(),
        .names_modules = span_contains(head, "[kernel") || span_contains(head, ".so"),
        .group = {.size = 1},
    };
    chain_reader_init(&parser.chains, parser.report, lexer.is_collapsed);
    for (Token token; !reader->failure && lexer_next(&lexer, &token);) {
        reader->line = lexer.line;
        if (!read_token(&parser, &token))
            reader_skip_line(reader);
    }
    end_chains(&parser, true);
    chain_reader_clear(&parser.chains);
    reader->line = 0;
    finish(&parser);
    return parser.report;
}
