#include "parsers/perf/report/chains.h"

#include "parsers/perf/report/line_breaks.h"
#include "parsers/perf/report/names.h"

/* perf keeps each level's bar as a bit of an int, so deep levels share bits with shallow ones. */
enum { MASK_BITS = 32, MIN_INDENT = 3 };

/* What rounding can add to the forks of one branch. */
#define FORK_SLACK 0.05

typedef struct {
    LinkId last;   /* the end of its run of names, from which its forks hang */
    size_t column; /* names that continue it stand further right */
    double value;  /* of a flat chain whose first name is still to come; else NAN */
    double room;   /* its printed value, less those of its forks so far */
    uint32_t mask; /* perf's bars on the lines of this branch */
    bool has_sibling;
} OpenBranch;

void chain_reader_init(ChainReader *chains, Report *report, bool is_collapsed)
{
    *chains = (ChainReader){
        .report = report,
        .is_collapsed = is_collapsed,
        .open = g_array_new(false, false, sizeof(OpenBranch)),
    };
}

void chain_reader_clear(ChainReader *chains)
{
    g_array_unref(chains->open);
}

static OpenBranch *innermost(const ChainReader *chains)
{
    return &g_array_index(chains->open, OpenBranch, chains->open->len - 1);
}

static const ReportRow *current_row(const ChainReader *chains)
{
    return report_row(chains->report, chains->report->rows->len - 1);
}

void chains_begin(ChainReader *chains, const Token *row, char separator)
{
    const OpenBranch head = {.last = current_row(chains)->head, .value = NAN, .room = HUGE_VAL};
    g_array_set_size(chains->open, 0);
    g_array_append_val(chains->open, head);
    chains->has_row = true;
    chains->name_separator = separator ? separator : ';';
    chains->is_unfolded = row->sign == '-';
    chains->after_gap = false;
}

bool chains_end(ChainReader *chains)
{
    bool is_whole = !chains->lost_sibling;
    for (guint i = 0; i < chains->open->len; i++)
        is_whole &= !g_array_index(chains->open, OpenBranch, i).has_sibling;
    g_array_set_size(chains->open, 0);
    chains->has_row = chains->lost_sibling = false;
    return is_whole;
}

static uint32_t level_bit(size_t level)
{
    return (uint32_t)1 << level % MASK_BITS;
}

/* How many bars perf draws for the first `levels` levels. */
static size_t count_bars(uint32_t mask, size_t levels)
{
    return levels / MASK_BITS * (size_t)__builtin_popcount(mask) +
           (size_t)__builtin_popcount(mask & (level_bit(levels) - 1));
}

/* The mask of `token` as a fork of the innermost branch. */
static uint32_t mask_of_fork(const ChainReader *chains, const Token *token)
{
    const uint32_t bit = level_bit(chains->open->len - 1);
    return token->has_sibling ? innermost(chains)->mask | bit : innermost(chains)->mask & ~bit;
}

/* Collapsed text also has the bars of the spacing line above, which only `[...]` goes without. In
 * other text that line is asked only where levels share bits. */
static bool bars_fit_fork(const ChainReader *chains, const Token *token)
{
    const size_t level = chains->open->len - 1;
    const size_t own = count_bars(mask_of_fork(chains, token), level);
    const size_t above = count_bars(innermost(chains)->mask | level_bit(level), level + 1);
    if (chains->is_collapsed)
        return token->bars == own + (span_starts_with(token->text, "[...]") ? 0 : above);
    return token->bars == own &&
           (level < MASK_BITS || token->bars_above == 0 || token->bars_above == above);
}

/* Where levels share bits, a deep fork can have the bars of a shallow one. */
static bool value_fits_fork(const ChainReader *chains, const Token *token)
{
    return chains->open->len <= MASK_BITS || chains->has_larger_forks ||
           token->value <= innermost(chains)->room + FORK_SLACK;
}

static bool close_by_bars(ChainReader *chains, const Token *token)
{
    /* `[...]` follows a sibling, and is never the first fork of the branch before it. */
    bool may_fit = !span_starts_with(token->text, "[...]");
    while (!may_fit || !bars_fit_fork(chains, token) || !value_fits_fork(chains, token)) {
        if (chains->open->len == 1)
            return false;
        may_fit = innermost(chains)->has_sibling;
        g_array_set_size(chains->open, chains->open->len - 1);
    }
    return true;
}

static void close_by_column(ChainReader *chains, const Token *token)
{
    while (chains->open->len > 1 && innermost(chains)->column >= token->column) {
        chains->lost_sibling |=
            innermost(chains)->has_sibling && innermost(chains)->column > token->column;
        g_array_set_size(chains->open, chains->open->len - 1);
    }
}

static void add_name(ChainReader *chains, Span name)
{
    OpenBranch *branch = innermost(chains);
    branch->last = report_add_link(chains->report, branch->last, report_name(chains->report, name),
                                   branch->value);
    branch->value = NAN;
}

static void open_branch(ChainReader *chains, const Token *token)
{
    const OpenBranch branch = {
        .last = innermost(chains)->last,
        .column = token->column,
        .value = token->value,
        .room = token->value,
        .mask = mask_of_fork(chains, token),
        .has_sibling = token->kind == TOKEN_BRANCH && token->has_sibling,
    };
    innermost(chains)->room -= token->value;
    chains->has_larger_forks |= innermost(chains)->room < -1;
    g_array_append_val(chains->open, branch);
    chains->report->has_counts |= token->is_count;
}

static ChainResult read_trunk(ChainReader *chains, const Token *token)
{
    if (row_has_chains(current_row(chains)) || token->text.length == 0)
        return CHAIN_PASSED;
    chains->report->has_trees = true;
    innermost(chains)->column = token->column;
    add_name(chains, token->text);
    return CHAIN_USED;
}

static ChainResult read_branch(ChainReader *chains, const Token *token)
{
    if (token->text.length == 0)
        return CHAIN_BROKEN;
    if (chains->is_indented)
        close_by_column(chains, token);
    else if (!close_by_bars(chains, token))
        return CHAIN_BROKEN;
    chains->report->has_trees = true;
    open_branch(chains, token);
    add_name(chains, token->text);
    return CHAIN_USED;
}

/* A Java method, such as `Lapp/Main;::run`, has a semicolon of its own, and a template has commas,
 * which -t may make the name_separator. */
static void add_folded_names(ChainReader *chains, Span text)
{
    size_t start = 0;
    for (size_t at = 0; at <= text.length; at++) {
        const Span rest = span_after(text, at);
        if (at < text.length && (text.data[at] != chains->name_separator ||
                                 span_starts_with(rest, ";:") || span_starts_with(rest, ", ")))
            continue;
        if (at > start)
            add_name(chains, (Span){text.data + start, at - start});
        start = at + 1;
    }
}

static ChainResult read_entry(ChainReader *chains, const Token *token)
{
    const bool is_prose = !chains->is_unfolded &&
                          !memchr(token->text.data, chains->name_separator, token->text.length) &&
                          leading_name(token->text).length < token->text.length;
    if (is_prose || (token->is_count && chains->report->has_trees && !chains->is_unfolded))
        return CHAIN_PASSED;
    if (token->is_count && token->value != trunc(token->value))
        return CHAIN_BROKEN;
    if (chains->is_unfolded) {
        close_by_column(chains, token);
        chains->report->has_trees = true;
    } else {
        g_array_set_size(chains->open, 1);
        innermost(chains)->last = current_row(chains)->head;
    }
    chains->report->has_flat_chains |= token->text.length == 0;
    open_branch(chains, token);
    add_folded_names(chains, token->text);
    /* A folded chain is all on its line. */
    if (token->text.length > 0 && !chains->is_unfolded)
        g_array_set_size(chains->open, 1);
    return CHAIN_USED;
}

static bool continues_chain(const ChainReader *chains, const Token *token)
{
    if (chains->is_unfolded)
        return token->column >= MIN_INDENT;
    if (chains->open->len == 1 && innermost(chains)->last == current_row(chains)->head)
        return false;
    if (chains->is_indented)
        return token->column > innermost(chains)->column;
    return !chains->after_gap;
}

/* Not what is left of a branch whose value or bars were spoiled. */
static bool can_be_name(Span text)
{
    return text.length == 1 ? g_ascii_isalnum(text.data[0]) || text.data[0] == '_'
                            : !span_contains(text, "%--");
}

static ChainResult read_text(ChainReader *chains, const Token *token)
{
    if (!continues_chain(chains, token))
        return token->bars == 0 ? CHAIN_PASSED : CHAIN_BROKEN;
    if (!can_be_name(token->text))
        return CHAIN_BROKEN;
    chains->report->has_trees |= chains->is_unfolded;
    add_name(chains, token->text);
    return CHAIN_USED;
}

static ChainResult read_token(ChainReader *chains, const Token *token)
{
    switch (token->kind) {
    case TOKEN_TRUNK:
        return read_trunk(chains, token);
    case TOKEN_BRANCH:
        return read_branch(chains, token);
    case TOKEN_ENTRY:
        return read_entry(chains, token);
    case TOKEN_TEXT:
        return read_text(chains, token);
    default:
        return CHAIN_PASSED;
    }
}

ChainResult chains_read(ChainReader *chains, const Token *token)
{
    if (!chains->has_row)
        return token->kind == TOKEN_BRANCH ? CHAIN_BROKEN : CHAIN_PASSED;
    if (!row_has_chains(current_row(chains)) && chains->open->len == 1)
        chains->is_indented = !chains->is_collapsed && token->column >= MIN_INDENT;
    const ChainResult result = read_token(chains, token);
    chains->has_row = result != CHAIN_BROKEN;
    if (token->kind != TOKEN_TEXT || result == CHAIN_USED)
        chains->after_gap = token->kind == TOKEN_GAP;
    return result;
}
