#include "parsers/perf/report/parse.h"

#include "model/limits.h"
#include "parsers/perf/report/chains.h"
#include "parsers/perf/report/level_mark.h"
#include "parsers/perf/report/line_breaks.h"
#include "parsers/perf/report/names.h"
#include "parsers/perf/report/sections.h"

enum { HIERARCHY_INDENT = 3, HEAD_BYTES = 1 << 16, FEW_LINES = 3, LINES_PER_UNREAD = 20 };

/* Rows that do not overlap add up to 100, and rounding cannot take them past this. */
#define MAX_SELF 110

typedef struct {
    Reader *reader;
    GPtrArray *finished;
    Report *report;
    Sections sections;
    ChainReader chains;
    bool names_modules;
    size_t broken_lines;
    RowCells cells;           /* of the latest row; in a hierarchy, also of those above it */
    GStringChunk *level_rows; /* the text of a hierarchy's rows, whose cells outlast their line */
    size_t first_indent;      /* of a hierarchy's first row, or 0 */
} ReportParser;

/* In fractal chains with counts, perf itself may promise a `[...]` and not print it. */
static void end_chains(ReportParser *parser)
{
    if (!chains_end(&parser->chains) && !parser->report->cut_line && !parser->report->has_counts)
        parser->report->cut_line = parser->reader->line;
}

static bool read_number(Span cell, double *value)
{
    bool is_percent = false;
    return cell.length > 0 && take_number(&cell, value, &is_percent) && cell.length == 0;
}

static bool read_shares(const ReportParser *parser, ReportRow *row)
{
    const Span *cells = parser->cells.of;
    const bool has_share = read_number(cells[COLUMN_SELF], &row->self);
    double period = 0;
    if (parser->report->total > 0 && read_number(cells[COLUMN_PERIOD], &period)) {
        const double share = 100 * period / parser->report->total;
        row->self = !has_share || fabs(share - row->self) <= ROUNDING ? share : row->self;
    } else if (!has_share) {
        return false;
    }
    read_number(cells[COLUMN_SAMPLES], &row->samples);
    row->children = row->self;
    if (cells[COLUMN_CHILDREN].data && !read_number(cells[COLUMN_CHILDREN], &row->children))
        return false;
    return row->self <= 100 + ROUNDING;
}

/* With no symbol, a row goes by its most particular key. */
static void name_row_by_key(const ReportParser *parser, ReportRow *row)
{
    static const ColumnKind kinds[] = {COLUMN_KEY, COLUMN_MODULE, COLUMN_COMMAND, COLUMN_CPU};
    Span key = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && key.length == 0; i++)
        key = parser->cells.of[kinds[i]];
    row->name = symbols_intern(parser->report->names, key.data ? key : SPAN(""), KIND_UNSTATED);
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

static bool add_row(ReportParser *parser)
{
    Report *report = parser->report;
    const Span *cells = parser->cells.of;
    const Span module = cells[COLUMN_MODULE].data ? cells[COLUMN_MODULE] : SPAN("");
    ReportRow row = {
        .command = NO_SYMBOL,
        .module = symbols_intern(report->modules, module, KIND_UNSTATED),
        .line = parser->reader->line,
    };
    Span symbol = span_of(parser->sections.only_symbol ? parser->sections.only_symbol : "");
    if (cells[COLUMN_SYMBOL].data) {
        row.is_kernel = is_in_kernel(cells[COLUMN_SYMBOL], module);
        symbol = span_trim(span_after(cells[COLUMN_SYMBOL], strlen("[k]")));
        if (symbol.length == 0 || (parser->chains.is_collapsed && runs_on_into_chains(symbol)))
            return false;
    }
    if (!read_shares(parser, &row) || columns_first_key(&parser->sections.columns) == COLUMN_KINDS)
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
static bool split_hierarchy_row(ReportParser *parser, const Token *token, bool *is_deepest)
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
    const char *kept =
        g_string_chunk_insert_len(parser->level_rows, token->text.data, (gssize)token->text.length);
    return columns_split_row(&shown, (Span){kept, token->text.length}, &parser->cells);
}

static bool read_row(ReportParser *parser, const Token *token)
{
    end_chains(parser);
    if (parser->sections.columns.count == 0) {
        if (!find_level_mark(token->text) && !parser->sections.event)
            return false;
        parser->sections.columns =
            columns_from_row(token->text, parser->sections.group, parser->names_modules);
    }
    bool is_deepest = true;
    if (parser->sections.columns.levels == 0)
        parser->cells = (RowCells){0};
    if (parser->sections.columns.levels > 0
            ? !split_hierarchy_row(parser, token, &is_deepest)
            : !columns_split_row(&parser->sections.columns, token->text, &parser->cells))
        return false;
    if (!is_deepest)
        return true;
    if (!add_row(parser))
        return false;
    chains_begin(&parser->chains, token, parser->sections.columns.separator);
    return true;
}

/* perf sorts its rows. Where they start again from the top and repeat names, a second report was
 * pasted with no heading of its own. */
static size_t first_row_of_second_report(const Report *report)
{
    size_t restart = 1;
    while (restart < report->rows->len && report_row(report, restart)->children <=
                                              report_row(report, restart - 1)->children + ROUNDING)
        restart++;
    if (restart >= report->rows->len)
        return 0;
    g_autoptr(PairIndex) seen = pair_index_new();
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        if (i < restart)
            pair_index_add(seen, row->command, row->name, NULL);
        else if (pair_index_find(seen, row->command, row->name) != NO_PAIR)
            return restart;
    }
    return 0;
}

static void drop_second_report(Profile *profile, Report *report, const Columns *columns)
{
    const bool is_sorted = columns->kinds[0] <= COLUMN_SELF && columns->levels == 0 &&
                           !columns_have(columns, COLUMN_KEY) && !columns_have(columns, COLUMN_CPU);
    const size_t first = is_sorted ? first_row_of_second_report(report) : 0;
    if (first == 0)
        return;
    note_second_report(profile, report_row(report, first)->line);
    report_keep_rows(report, first);
}

/* A lost line takes with it all that hangs from it. */
static bool is_mostly_unread(const ReportParser *parser)
{
    return parser->report->rows->len > 0 && parser->broken_lines > FEW_LINES &&
           parser->broken_lines * LINES_PER_UNREAD > parser->report->links->len;
}

/* Fails the reader, with the cause, where a figure of these rows would mislead. */
static void refuse_if_unusable(const ReportParser *parser)
{
    Reader *reader = parser->reader;
    const Report *report = parser->report;
    const Columns *columns = &parser->sections.columns;
    const double self = report_sum_of_self(report);
    reader_fail_at_limit(reader, report->names->exceeded);
    reader_fail_at_limit(reader, report->modules->exceeded);
    if (report->rows->len == 0 && columns->levels > 0)
        reader_fail(reader, "is a hierarchy that has lost its indentation; paste it as code, or "
                            "leave out perf's --hierarchy");
    else if (parser->chains.is_collapsed && columns->separator)
        reader_fail(reader, "has lost its line ends; paste it as code, or leave out perf's -t");
    else if (report->rows->len == 0 && columns->count > 0 && !columns_have(columns, COLUMN_SELF))
        reader_fail(reader, "has no Overhead or Self column; leave out perf's --fields");
    else if (is_mostly_unread(parser))
        reader_fail(reader, "is a perf report with too many lines that cannot be read; get it as "
                            "perf wrote it, with `perf report --stdio > FILE`");
    else if (self > MAX_SELF + report->rows->len * ROUNDING / 2)
        reader_fail(reader, "has rows that add up to %s; give one report with its heading",
                    number_percent(self).text);
}

static void finish_report(ReportParser *parser)
{
    Report *report = parser->report;
    Reader *reader = parser->reader;
    const Columns *columns = &parser->sections.columns;
    report->has_children = columns_have(columns, COLUMN_CHILDREN);
    report->symbol_is_first_key = columns_first_key(columns) == COLUMN_SYMBOL;
    if (columns->separator)
        restore_separators(report, columns->separator);
    mark_row_symbols(report);
    drop_second_report(reader->profile, report, columns);
    pair_address_rows(report);
    const size_t line = reader->line;
    reader->line = 0;
    refuse_if_unusable(parser);
    reader->line = line;
    if (parser->sections.group.chosen > 0 && report_has_chains(report)) {
        report_drop_chains(report);
        input_note(reader->input, NOTE_LIMIT, 0,
                   "perf prints call chains only for the first event of a group.");
    }
    separate_names_by_module(report);
}

static void start_next_report(ReportParser *parser)
{
    end_chains(parser);
    finish_report(parser);
    g_ptr_array_add(parser->finished, parser->report);
    parser->report = parser->chains.report = report_new();
    sections_end(&parser->sections, parser->report);
    parser->cells = (RowCells){0};
    parser->broken_lines = parser->first_indent = 0;
}

/* False if the token is no comment or heading. */
static bool read_heading(ReportParser *parser, const Token *token)
{
    if (token->kind != TOKEN_COMMENT && (token->kind != TOKEN_TEXT || token->bars > 0))
        return false;
    if (parser->report->rows->len > 0 && starts_section(token->text))
        start_next_report(parser);
    if (token->kind == TOKEN_COMMENT)
        sections_read_comment(&parser->sections, token->text);
    else if (!sections_read_heading(&parser->sections, token->text))
        return false;
    end_chains(parser);
    return true;
}

static void read_token(ReportParser *parser, const Token *token)
{
    Reader *reader = parser->reader;
    if (read_heading(parser, token) || parser->sections.is_skipping) {
        reader_ignore_line(reader);
        return;
    }
    const ChainResult result = token->kind != TOKEN_ROW  ? chains_read(&parser->chains, token)
                               : read_row(parser, token) ? CHAIN_USED
                                                         : CHAIN_BROKEN;
    if (result == CHAIN_USED) {
        reader_use_line(reader);
    } else if (result == CHAIN_BROKEN) {
        reader_skip_line(reader);
        parser->broken_lines++;
    } else if (token->kind == TOKEN_GAP && !parser->chains.is_collapsed) {
        reader_ignore_line(reader); /* It may have the browser's scroll bar. */
    }
}

static void read_lines(ReportParser *parser, Lexer *lexer)
{
    Reader *reader = parser->reader;
    for (Span line; reader_next_line(reader, &line);) {
        Token token;
        for (lexer_set_line(lexer, line); !reader->failure && lexer_next(lexer, &token);)
            read_token(parser, &token);
        if (lexer->bars_dangle)
            reader_ignore_line(reader);
        if (reader->cutter.stream->position > LIMIT_WHOLE_FILE_BYTES)
            reader_fail(reader,
                        "is larger than the limit of 1 GiB for its format; use perf script");
    }
    if ((!chains_end(&parser->chains) || lexer->bars_dangle) && !parser->report->cut_line)
        parser->report->cut_line = reader->line;
}

GPtrArray *report_parse(Reader *reader, GString *command_line)
{
    const Span head = reader_head(reader);
    const Span top = span_head(head, HEAD_BYTES);
    Lexer lexer = lexer_start(head);
    g_autoptr(GStringChunk) level_rows = g_string_chunk_new(HEAD_BYTES);
    ReportParser parser = {
        .reader = reader,
        .finished = g_ptr_array_new_with_free_func((GDestroyNotify)report_free),
        .report = report_new(),
        .names_modules = span_contains(top, "[kernel") || span_contains(top, ".so"),
        .level_rows = level_rows,
    };
    sections_init(&parser.sections, reader, parser.report);
    parser.sections.command_line = command_line;
    chain_reader_init(&parser.chains, parser.report, lexer.is_collapsed);
    read_lines(&parser, &lexer);
    finish_report(&parser);
    chain_reader_clear(&parser.chains);
    sections_clear(&parser.sections);
    if (parser.report->rows->len > 0)
        g_ptr_array_add(parser.finished, parser.report);
    else
        report_free(parser.report);
    return parser.finished;
}
