/* The call tree of Instruments, as Deep Copy gives it: cells between tabs, the last of which is the
 * name, with a blank before it for each level. */
#include "parsers/common/printed_tree.h"
#include "parsers/format.h"

#define FIGURE_SPACE "\xE2\x80\x87"

enum { MAX_CELLS = 16, ABSENT_CELL = MAX_CELLS };

typedef struct {
    const char *spelling;
    const char *metric;
    const char *unit;
    double size;
} WeightUnit;

static const WeightUnit WEIGHT_UNITS[] = {
    {"ms", "time", UNIT_MILLISECONDS, 1},     {"ns", "time", UNIT_MILLISECONDS, 1e-6},
    {"µs", "time", UNIT_MILLISECONDS, 1e-3},  {"μs", "time", UNIT_MILLISECONDS, 1e-3},
    {"s", "time", UNIT_MILLISECONDS, 1e3},    {"min", "time", UNIT_MILLISECONDS, 60e3},
    {"h", "time", UNIT_MILLISECONDS, 3600e3}, {"cycles", "cycles", "cycles", 1},
    {"Kc", "cycles", "cycles", 1e3},          {"Mc", "cycles", "cycles", 1e6},
    {"Gc", "cycles", "cycles", 1e9},          {"Tc", "cycles", "cycles", 1e12},
    {"Bytes", "bytes", UNIT_BYTES, 1},        {"KB", "bytes", UNIT_BYTES, 0x1p10},
    {"KiB", "bytes", UNIT_BYTES, 0x1p10},     {"MB", "bytes", UNIT_BYTES, 0x1p20},
    {"MiB", "bytes", UNIT_BYTES, 0x1p20},     {"GB", "bytes", UNIT_BYTES, 0x1p30},
    {"GiB", "bytes", UNIT_BYTES, 0x1p30},
};

typedef struct {
    double value;
    double rounding;
    const WeightUnit *unit;
} RoundedWeight;

typedef struct {
    PrintedTree printed;
    size_t name_cell; /* ABSENT_CELL before the heading */
    size_t self_cell;
    size_t count_cell;
    const WeightUnit *unit; /* of the first row */
    bool weighs_count;
    PrintedRow last;
} DeepCopy;

static bool is_heading(Span line)
{
    static const char *const starts[] = {"Weight", "Running Time", "Bytes Used", "Cycles", NULL};
    return span_starts_with_any(line, starts) &&
           (span_contains(line, "\tSymbol Name") || span_contains(line, " Symbol Name"));
}

static Sniff sniff_instruments(Span head)
{
    return has_line_with(head_start(head), "Symbol Name", is_heading) ? SNIFF_CERTAIN : SNIFF_NO;
}

static void read_heading(DeepCopy *copy, Span line)
{
    copy->name_cell = copy->self_cell = copy->count_cell = ABSENT_CELL;
    Span cell = {0};
    /* A row is cut only as far as its name. */
    for (size_t i = 0;
         i < MAX_CELLS && copy->name_cell == ABSENT_CELL && take_field(&line, '\t', &cell); i++) {
        if (span_starts_with(cell, "Symbol Name"))
            copy->name_cell = i;
        else if (span_starts_with(cell, "Self") && !span_contains(cell, "%"))
            copy->self_cell = MIN(copy->self_cell, i);
        else if (span_is(cell, "Count"))
            copy->count_cell = i;
    }
    if (copy->name_cell == ABSENT_CELL)
        reader_fail(copy->printed.reader,
                    "the call tree has lost its tabs, and with them its depths; paste the Deep "
                    "Copy into a file that keeps them");
}

/* `1.20 s  40.0%`, `713.0ms`, or `1,20 s` where that is the custom. Instruments moves on to the
 * next unit before it would group digits. A bare number is in ms, as under `Self (ms)`. */
static bool parse_weight(Span cell, RoundedWeight *weight)
{
    cell = span_trim(cell);
    *weight = (RoundedWeight){.unit = &WEIGHT_UNITS[0]};
    if (span_is(cell, "-"))
        return true;
    const Span whole = take_digits(&cell);
    const Span fraction =
        take_prefix(&cell, ".") || take_prefix(&cell, ",") ? take_digits(&cell) : SPAN("");
    const double step = pow(10, -(double)fraction.length);
    double parts = 0;
    if (!parse_number(whole, &weight->value) || fraction.length > 9)
        return false;
    parse_number(fraction, &parts);
    Span word = SPAN("ms");
    take_word(&cell, &word);
    const char *padding = span_find(word, FIGURE_SPACE);
    word = padding ? span_between(word.data, padding) : word;
    for (const WeightUnit *unit = WEIGHT_UNITS; unit < WEIGHT_UNITS + G_N_ELEMENTS(WEIGHT_UNITS);
         unit++) {
        if (span_is(word, unit->spelling)) {
            /* Some numbers are cut and not rounded, so they may be off by a whole step. */
            *weight = (RoundedWeight){(round(weight->value / step) + parts) * unit->size /
                                          round(1 / step),
                                      step * unit->size, unit};
            weight->value =
                g_str_equal(unit->unit, UNIT_BYTES) ? round(weight->value) : weight->value;
            return true;
        }
    }
    return false;
}

static void choose_metric(DeepCopy *copy, const WeightUnit *unit)
{
    Reader *reader = copy->printed.reader;
    copy->unit = unit;
    reader_offer_metric(reader, span_of(unit->metric));
    copy->weighs_count =
        copy->count_cell != ABSENT_CELL && reader_offer_metric(reader, SPAN("count"));
    metric_set_unit(&reader->profile->metric, copy->weighs_count ? "allocations" : unit->unit);
    reader->profile->metric.is_exact = copy->weighs_count;
}

/* `kiln (4041)` and `Main Thread  0x1a2b` lose their numbers, which differ from run to run. */
static SymbolId frame_of(const DeepCopy *copy, Span name, size_t indent)
{
    Span rest = name;
    Span last = {0};
    take_last_word(&rest, &last);
    const bool is_process =
        indent == 0 && take_prefix(&last, "(") && take_suffix(&last, ")") && span_is_digits(last);
    return rest.length > 0 && (is_process || span_is_address(last))
               ? reader_command(copy->printed.reader, rest)
               : reader_name(copy->printed.reader, name);
}

/* With Invert Call Tree, a function has all of its weight as self, and its callers below it. In an
 * upright tree only rounding lets `1.20 s` with a self of `1.20 s` have a child, of a few ms. */
static bool shows_inversion(PrintedRow parent, PrintedRow row)
{
    enum { MAX_ROUNDING_STEPS = 4 };
    return row.indent > parent.indent && parent.self == parent.weight && row.self == 0 &&
           row.weight > MAX_ROUNDING_STEPS * parent.rounding;
}

static bool read_row(DeepCopy *copy, Span line)
{
    Span cells[MAX_CELLS + 1] = {0};
    for (size_t i = 0; i <= copy->name_cell; i++) {
        if (!take_field(&line, '\t', &cells[i]))
            return false;
    }
    RoundedWeight weight;
    RoundedWeight self = {.value = NAN};
    if (!parse_weight(cells[0], &weight) ||
        (copy->self_cell != ABSENT_CELL && !parse_weight(cells[copy->self_cell], &self)))
        return false;
    if (!copy->unit)
        choose_metric(copy, weight.unit);
    Span name = cells[copy->name_cell];
    PrintedRow row = {take_indent(&name), NO_SYMBOL, weight.value, self.value, weight.rounding};
    if (name.length == 0 || (weight.value > 0 && !g_str_equal(weight.unit->unit, copy->unit->unit)))
        return false;
    if (copy->weighs_count) {
        row = (PrintedRow){row.indent, .self = NAN};
        if (!parse_whole_number(span_trim(cells[copy->count_cell]), &row.weight))
            return false;
    }
    if (shows_inversion(copy->last, row))
        reader_fail(copy->printed.reader,
                    "the call tree is inverted; copy it again without Invert Call Tree");
    row.frame = frame_of(copy, name, row.indent);
    printed_tree_add_row(&copy->printed, row);
    copy->last = row;
    return true;
}

static void read_instruments(Reader *reader)
{
    DeepCopy copy = {printed_tree_new(reader, TREE_OF_CALLEES), ABSENT_CELL, .last = {.self = NAN}};
    for (Span line; reader_next_line(reader, &line);) {
        line = span_trim_start(line);
        if (is_heading(line)) {
            printed_tree_close(&copy.printed);
            read_heading(&copy, line);
            reader_ignore_line(reader);
        } else if (copy.name_cell != ABSENT_CELL && read_row(&copy, line)) {
            reader_use_line(reader);
        } else if (copy.name_cell != ABSENT_CELL && line.length > 0 && is_digit(line.data[0])) {
            reader_skip_line(reader);
        }
    }
    printed_tree_finish(&copy.printed, 1);
    printed_tree_clear(&copy.printed);
    if (!copy.weighs_count)
        input_note(reader->input, NOTE_LIMIT, 0, "Instruments rounds weights to a few digits.");
}

const Format instruments_format = {
    .name = "instruments",
    .summary = "a call tree from Apple's Instruments, as Deep Copy gives it",
    .sniff = sniff_instruments,
    .read = read_instruments,
};
