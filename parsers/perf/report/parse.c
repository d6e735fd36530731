#include "parsers/perf/report/parse.h"

#include "parsers/perf/report/addresses.h"
#include "parsers/perf/report/cells.h"
#include "parsers/perf/report/chains.h"
#include "parsers/perf/report/checks.h"
#include "parsers/perf/report/collapsed.h"
#include "parsers/perf/report/sections.h"
#include "parsers/perf/report/spelling.h"

#include <math.h>

enum { HIERARCHY_INDENT = 3, HEAD_BYTES = 1 << 16 };

typedef struct {
    Reader *reader;
    Report *report;
    Sections sections;
    ChainReader chains;
    bool names_modules;
    Cells cells;         /* of the latest row; in a hierarchy, also of those above it */
    size_t first_indent; /* of a hierarchy's first row, or 0 */
} Parser;

/* In fractal chains with counts, perf itself may promise a `[...]` and not print it. */
static void end_chains(Parser *parser)
{
    if (!chains_end(&parser->chains) && !parser->report->cut_line && !parser->report->has_counts)
        parser->report->cut_line = parser->reader->line;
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

/* The mark is that of the sample, so the callers of a system call may have `[k]` too. */
static bool is_in_kernel(Span symbol, Span module)
{
    if (!take_prefix(&symbol, "[k] ") && !take_prefix(&symbol, "[g] "))
        return false;
    const FrameKind kind = kind_of_module(module);
    if (kind == KIND_UNSTATED && span_starts_with(symbol, "0x"))
        return span_starts_with(symbol, "0xffff");
    return kind != KIND_LIBRARY && kind != KIND_JIT;
}

static bool add_row(Parser *parser)
{
    Report *report = parser->report;
    const Span *cells = parser->cells.of;
    Row row = {
        .command = NO_SYMBOL,
        .module = cells[COLUMN_MODULE].data ? cells[COLUMN_MODULE] : SPAN(""),
        .line = parser->reader->line,
    };
    Span symbol = parser->sections.only_symbol;
    if (cells[COLUMN_SYMBOL].data) {
        row.is_kernel = is_in_kernel(cells[COLUMN_SYMBOL], row.module);
        symbol = span_trim(span_after(cells[COLUMN_SYMBOL], strlen("[k]")));
        if (symbol.length == 0 || (parser->chains.is_collapsed && runs_on_into_chains(symbol)))
            return false;
    }
    if (!read_figures(parser, &row) || columns_first_key(&parser->sections.columns) == COLUMN_KINDS)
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
    if (level >= parser->sections.columns.levels)
        return false;
    *is_deepest = level + 1 == parser->sections.columns.levels;
    const Columns shown = columns_at_level(&parser->sections.columns, level);
    return cells_split(&shown, token->text, &parser->cells);
}

static bool read_row(Parser *parser, const Token *token)
{
    end_chains(parser);
    if (parser->sections.columns.count == 0) {
        if (!find_level_mark(token->text) && parser->sections.event.length == 0)
            return false;
        parser->sections.columns =
            columns_from_row(token->text, parser->sections.group, parser->names_modules);
    }
    bool is_deepest = true;
    if (parser->sections.columns.levels > 0
            ? !split_hierarchy_row(parser, token, &is_deepest)
            : !cells_split(&parser->sections.columns, token->text, &parser->cells))
        return false;
    if (!is_deepest)
        return true;
    if (!add_row(parser))
        return false;
    chains_begin(&parser->chains, token, parser->sections.columns.separator);
    return true;
}

/* False for a token that looks like data and cannot be read. */
static bool read_token(Parser *parser, const Token *token)
{
    Sections *sections = &parser->sections;
    if (token->kind == TOKEN_COMMENT) {
        end_chains(parser);
        sections_read_comment(sections, token->text);
        return true;
    }
    if (token->kind == TOKEN_TEXT && token->bars == 0 &&
        sections_read_heading(sections, token->text))
        end_chains(parser);
    if (sections->is_skipping)
        return true;
    return token->kind == TOKEN_ROW ? read_row(parser, token) : chains_read(&parser->chains, token);
}

static void finish(const Parser *parser)
{
    Report *report = parser->report;
    const Columns *columns = &parser->sections.columns;
    report->has_children = columns_have(columns, COLUMN_CHILDREN);
    report->symbol_is_first_key = columns_first_key(columns) == COLUMN_SYMBOL;
    if (columns->separator)
        restore_separators(report, columns->separator);
    find_subjects(report);
    drop_second_report(parser->reader->profile, report, columns);
    pair_address_rows(report);
    refuse_if_unusable(parser->reader, report, columns, parser->chains.is_collapsed);
    if (parser->sections.group.chosen > 0 && report->links->len > report->rows->len) {
        report_drop_chains(report);
        profile_note(parser->reader->profile, NOTE_LIMIT, 0,
                     "perf prints call chains only for the first event of a group.");
    }
}

Report *report_parse(Reader *reader, Span text)
{
    const Span head = span_head(text, HEAD_BYTES);
    Lexer lexer = lexer_start(text);
    Report *report = report_new();
    Parser parser = {
        .reader = reader,
        .report = report,
        .sections = {reader, report, .event = SPAN(""), .group.size = 1},
        .names_modules = span_contains(head, "[kernel") || span_contains(head, ".so"),
    };
    chain_reader_init(&parser.chains, parser.report, lexer.is_collapsed);
    for (Token token; !reader->failure && lexer_next(&lexer, &token);) {
        reader->line = lexer.line;
        if (!read_token(&parser, &token))
            reader_skip_line(reader);
    }
    if ((!chains_end(&parser.chains) || lexer.bars_dangle) && !report->cut_line)
        report->cut_line = reader->line;
    chain_reader_clear(&parser.chains);
    reader->line = 0;
    finish(&parser);
    return parser.report;
}
