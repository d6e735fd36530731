#include "parsers/tracers/dtrace_histogram.h"

#include "parsers/common/non_profile.h"
#include "parsers/tracers/bpftrace_maps.h"
#include "parsers/tracers/printed_stack.h"

#include <math.h>

bool is_dtrace_histogram_heading(Span text)
{
    return span_starts_with(text, "value") && span_contains(text, "- Distribution -");
}

/* The first bucket of lquantize() is `< 0`, whose `low` is -INFINITY, and its last `>= 100`. */
static bool parse_bucket(Span text, double *low, double *count)
{
    Span bound = {0};
    Span last = {0};
    take_field(&text, '|', &bound);
    bound = span_trim(bound);
    const bool is_underflow = take_prefix(&bound, "< ");
    take_prefix(&bound, ">= ");
    const double stated = parse_signed_number(bound);
    *low = is_underflow ? -HUGE_VAL : stated;
    return text.data && !isnan(stated) && take_last_word(&text, &last) &&
           parse_whole_number(last, count);
}

bool has_dtrace_histogram(Span head)
{
    if (!span_contains(head, "- Distribution -"))
        return false;
    bool follows_heading = false;
    for (Span line; take_line(&head, &line);) {
        double unused = 0;
        line = span_trim_start(line);
        if (follows_heading && parse_bucket(line, &unused, &unused))
            return true;
        follows_heading = line.length > 0 ? is_dtrace_histogram_heading(line) : follows_heading;
    }
    return false;
}

typedef struct {
    Reader *reader;
    Maps maps;
    GString *key;
    GString *text; /* the last line of another sort, which is a key if a heading follows */
    size_t text_line;
    bool is_in_histogram;
    bool has_bucket; /* which is held, since only the next one says where it ends */
    double low;
    double count;
    bool is_overflow;
    double last_width; /* of the bucket before; not finite where there is none */
} Quantizations;

/* Buckets are of one width, or double in width, or do that in steps. The last is empty, unless it
 * takes all that is larger. */
static bool is_bucket_sound(const Quantizations *all, double high)
{
    const double width = high - all->low;
    if (isinf(high))
        return all->count == 0 || all->is_overflow;
    return !isfinite(all->last_width) || width == all->last_width || fmod(all->low, width) == 0;
}

/* DTrace closes a histogram with an empty bucket, which is left out. */
static void end_bucket(Quantizations *all, double high)
{
    if (all->has_bucket && !is_bucket_sound(all, high))
        input_note(all->reader->input, NOTE_DAMAGE, all->reader->line,
                   "Buckets are missing from a histogram.");
    all->last_width = all->has_bucket ? high - all->low : HUGE_VAL;
    if (all->has_bucket && (all->count > 0 || (isfinite(all->low) && isfinite(high)))) {
        g_autofree char *label = isinf(all->low) ? g_strdup_printf("(..., %.0f)", high)
                                 : isinf(high)   ? g_strdup_printf("[%.0f, ...)", all->low)
                                                 : g_strdup_printf("[%.0f, %.0f)", all->low, high);
        maps_add_bucket(&all->maps, SPAN("@"), span_of_string(all->key), span_of(label),
                        all->count);
    }
    all->has_bucket = false;
}

static void drop_text(Quantizations *all)
{
    if (looks_like_data(span_of_string(all->text)))
        reader_skip_lines(all->reader, (LineSet){1, all->text_line});
    g_string_truncate(all->text, 0);
}

static void read_line(Quantizations *all, Span text)
{
    double low = 0;
    double count = 0;
    if (all->is_in_histogram && parse_bucket(text, &low, &count) &&
        (!all->has_bucket || low > all->low)) {
        end_bucket(all, low);
        all->has_bucket = true;
        all->low = low;
        all->count = count;
        all->is_overflow = span_starts_with(text, ">=");
        reader_use_line(all->reader);
    } else if (is_dtrace_histogram_heading(text)) {
        end_bucket(all, INFINITY);
        maps_break(&all->maps);
        join_words(all->key, span_of_string(all->text));
        g_string_truncate(all->text, 0);
        all->is_in_histogram = true;
        reader_use_line(all->reader);
    } else if (span_contains(text, " |")) {
        reader_skip_line(all->reader);
    } else if (!looks_like_run_heading(text)) {
        drop_text(all);
        if (!is_dtrace_remark(text) && !is_time_of_day(text) && !is_tracer_remark(text))
            span_assign(all->text, text);
        all->text_line = all->reader->line;
        reader_ignore_line(all->reader);
    }
}

void read_dtrace_histograms(Reader *reader)
{
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Quantizations all = {.reader = reader, .maps = maps_new(reader), .key = key, .text = text};
    for (Span line; reader_next_line(reader, &line);) {
        if (line.length > 0)
            read_line(&all, span_trim_start(line));
    }
    end_bucket(&all, INFINITY);
    drop_text(&all);
    const SymbolId map = reader_failed(reader) ? NO_SYMBOL : maps_choose(&all.maps);
    if (map != NO_SYMBOL)
        maps_tabulate(&all.maps, map);
    maps_clear(&all.maps);
}
