#include "parsers/perf/report/to_profile.h"

#include "parsers/perf/report/roots.h"

/* Whole events where the rounding of the share allows, so that no digits are shown which the report
 * never had. */
static double weight_of_share(const Report *report, double share)
{
    const double weight = report->total > 0 ? share / 100 * report->total : share;
    const bool is_whole = report->total > 0 && weight >= 0.5 &&
                          fabs(weight - round(weight)) <= ROUNDING / 100 * report->total;
    return is_whole ? round(weight) : round(weight * 1e6) / 1e6;
}

typedef struct {
    Reader *reader;
    const Report *report;
    SymbolId *row_symbols;
    SymbolId *name_symbols; /* for each of the report's names; NO_SYMBOL until it is needed */
} SymbolMap;

static SymbolId add_symbol(const SymbolMap *map, SymbolId name, FrameKind kind, Span module)
{
    const Symbol *spelled = &map->report->names->items[name];
    Span text = symbol_name(spelled);
    if (spelled->is_inlined)
        take_suffix(&text, INLINED_SUFFIX);
    const Frame frame = {.name = text,
                         .module = module,
                         .kind = spelled->kind != KIND_UNSTATED ? spelled->kind : kind,
                         .is_inlined = spelled->is_inlined};
    const SymbolId symbol = reader_source_frame(map->reader, &frame);
    if (map->name_symbols[name] == NO_SYMBOL)
        map->name_symbols[name] = symbol;
    return symbol;
}

/* Chains have bare names, so the rows are named first, with their modules. With no symbols, the
 * module or command that a row goes by ranks as if it were a function. */
static void name_rows(const SymbolMap *map, Style style)
{
    const Report *report = map->report;
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        if (report->has_symbols)
            map->row_symbols[i] =
                add_symbol(map, row->name, row->is_kernel ? KIND_KERNEL : KIND_UNSTATED,
                           symbol_name(&report->modules->items[row->module]));
        else if (style.mode == MODE_NONE)
            map->name_symbols[row->name] =
                reader_row_name(map->reader, symbol_name(&report->names->items[row->name]));
    }
}

/* That of the name's heaviest row in the command, else in any. */
static SymbolId symbol_in_chain(const SymbolMap *map, SymbolId command, SymbolId name)
{
    const Report *report = map->report;
    const FunctionId function =
        report->has_symbols ? report_find(report, command, name) : NO_FUNCTION;
    if (function != NO_FUNCTION)
        return map->row_symbols[report_function(report, function)->first_row];
    const SymbolId known = map->name_symbols[name];
    return known != NO_SYMBOL ? known : add_symbol(map, name, KIND_UNSTATED, SPAN(""));
}

static void copy_tree(const SymbolMap *map, const CallTree *shares)
{
    Profile *profile = map->reader->profile;
    g_autofree NodeId *nodes = g_new0(NodeId, shares->count);
    g_autofree SymbolId *commands = g_new(SymbolId, shares->count);
    commands[ROOT] = NO_SYMBOL;
    for (NodeId id = 1; id < shares->count; id++) {
        const Node *node = &shares->nodes[id];
        const bool is_command = map->report->names->items[node->symbol].kind == KIND_COMMAND;
        commands[id] = is_command ? node->symbol : commands[node->parent];
        if (node->total <= NO_WEIGHT)
            continue;
        const SymbolId symbol = symbol_in_chain(map, commands[id], node->symbol);
        const NodeId caller = nodes[node->parent];
        /* Only rows name modules, but what the kernel calls is in the kernel. */
        if (caller != ROOT && profile_frame(profile, caller)->kind == KIND_KERNEL)
            symbols_describe(profile->symbols, symbol, KIND_KERNEL, SPAN(""));
        nodes[id] = tree_child(profile->tree, caller, symbol);
        reader_add_sample(
            map->reader,
            (Sample){.stack = nodes[id], .weight = weight_of_share(map->report, node->self)});
    }
}

/* For each symbol, whether it stands twice in some stack. */
static bool *find_nested_symbols(const Profile *profile)
{
    bool *is_nested = g_new0(bool, profile->symbols->count);
    g_autofree bool *is_outermost = tree_find_outermost(profile->tree, profile->symbols->count);
    for (NodeId id = 1; id < profile->tree->count; id++)
        is_nested[profile_node(profile, id)->symbol] |= !is_outermost[id];
    return is_nested;
}

/* Overloads and inlined copies share a name and have a row each. Where one calls another their
 * Children count the same samples, and only the largest is sure. */
static void state_rows(const SymbolMap *map)
{
    const Report *report = map->report;
    Profile *profile = map->reader->profile;
    g_autofree bool *is_nested = find_nested_symbols(profile);
    g_autoptr(PairIndex) functions = pair_index_new();
    g_autoptr(GArray) stated_children = g_array_new(false, true, sizeof(double));
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        const SymbolId symbol = map->row_symbols[i];
        const double own_children = row->is_counted_twice ? 0 : row->children;
        const uint32_t function = pair_index_add(functions, row->command, symbol, stated_children);
        double *stated_so_far = &g_array_index(stated_children, double, function);
        const double children =
            is_nested[symbol] ? fmax(own_children - *stated_so_far, 0) : own_children;
        *stated_so_far += children;
        const FunctionWeight stated = {
            .symbol = symbol,
            .self = weight_of_share(report, row->self),
            .total = report->has_children ? weight_of_share(report, children) : (double)NAN,
        };
        g_array_append_val(profile->stated, stated);
    }
}

typedef struct {
    double callers; /* the share of the stacks that lack some */
    double callees; /* of the others, the share that lacks its last frames */
} Gaps;

static Gaps measure_gaps(const Report *report, const CallTree *shares)
{
    Gaps gaps = {0};
    for (TreeWalk walk = tree_walk(shares); tree_walk_next(&walk);) {
        const Node *node = &walk.nodes[walk.node];
        if (walk.leaving ||
            (node->symbol != report->truncated && node->symbol != report->not_listed))
            continue;
        const bool is_placed =
            node->symbol == report->not_listed && node->parent != ROOT &&
            report->names->items[walk.nodes[node->parent].symbol].kind != KIND_COMMAND;
        *(is_placed ? &gaps.callees : &gaps.callers) += node->total;
        tree_walk_skip(&walk);
    }
    return gaps;
}

/* A small program may have no branch that perf would prune. */
static bool lacks_rows_or_their_chains(const Report *report)
{
    for (size_t i = 0; i < report->rows->len; i++) {
        if (!row_has_chains(report_row(report, i)))
            return true;
    }
    return report_lacks_rows(report);
}

static void note_pruning(Profile *profile, const Report *report)
{
    const double smallest = min_printed_value(report);
    if (smallest >= USUAL_THRESHOLD - ROUNDING && smallest < 2 * USUAL_THRESHOLD)
        input_note(profile->input, NOTE_LIMIT, 0, "perf left out branches under 0.5%%.");
    else
        input_note(profile->input, NOTE_LIMIT, 0, "perf left out small branches.");
}

static void note_limits(Profile *profile, const Report *report, Style style, Gaps gaps)
{
    if (report->cut_line)
        input_note(profile->input, NOTE_DAMAGE, report->cut_line,
                   "The input breaks off inside a call chain.");
    if (style.mode == MODE_NONE)
        return;
    if (style.mode == MODE_FRACTAL && style.order == ORDER_CALLER)
        input_note(profile->input, NOTE_LIMIT, 0,
                   "Widths are estimates: fractal chains leave out a caller’s own time.");
    if (report_is_pruned(report, style) &&
        (gaps.callers + gaps.callees > 0 || lacks_rows_or_their_chains(report)))
        note_pruning(profile, report);
}

double add_report_to_profile(Reader *reader, const Report *report, Style style,
                             const CallTree *shares)
{
    Profile *profile = reader->profile;
    profile->samples += report->samples;
    profile->samples_are_rounded |= report->samples_step > 1;

    g_autofree SymbolId *row_symbols = g_new(SymbolId, report->rows->len);
    g_autofree SymbolId *name_symbols = g_new(SymbolId, report->names->count);
    for (SymbolId name = 0; name < report->names->count; name++)
        name_symbols[name] = NO_SYMBOL;
    const SymbolMap map = {reader, report, row_symbols, name_symbols};
    name_rows(&map, style);
    copy_tree(&map, shares);
    if (report->has_symbols)
        state_rows(&map);
    const Gaps gaps = measure_gaps(report, shares);
    note_limits(profile, report, style, gaps);
    return style.mode == MODE_NONE ? 0 : weight_of_share(report, gaps.callers);
}
