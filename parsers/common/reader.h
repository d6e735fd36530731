/* What a format's `read` works with: the text, the profile to fill, and ways to complain.
 *
 * Failure is sticky. After reader_fail(), an error of the stream or a passed limit,
 * reader_next_line() returns false, so a parser checks nothing itself and just comes to its end.
 *
 * A parser fills `profile->tree` or sets `profile->table`, and names the unit if the input does. It
 * sets `profile->total` only where the input states one. Summing, and the errors for no data, a
 * --metric that was never offered and a --time with no times, follow from read_input(). */
#pragma once

#include "model/profile.h"
#include "parsers/common/blocks.h"
#include "parsers/common/line_count.h"
#include "parsers/common/names.h"
#include "parsers/common/scan.h"
#include "symbolize/cache.h"

enum { DETECT_HEAD_BYTES = 1 << 20 };

typedef struct {
    const char *format;    /* NULL to tell it from the content */
    const char *metric;    /* NULL for the input's default */
    const char *unit;      /* for weights with no stated unit; may be NULL */
    const char *parameter; /* the column that --x names; or NULL */
    char decimal_mark;     /* '.', ',', or 0 to tell it from the content */
    Better better;         /* BETTER_UNSTATED leaves it to the input */
    bool has_window;
    double from_seconds;
    double to_seconds;
    bool keeps_times;     /* the profile is to have `times` */
    bool keeps_durations; /* and `distributions`, of its calls, waits or cells */
    /* Beside `elapsed`, the input is to have profiles of `wall` and of the CPU's event. */
    bool keeps_related_metrics;
    bool is_compared; /* and then of `off-cpu` too, which has the threads that `wall` leaves out */
    bool keeps_lines; /* source lines are used, and so are worth looking up */
    const GPtrArray *symbol_folders; /* char *: where else to look for binaries; may be NULL */
    SymbolCache *symbol_cache;       /* to share binaries with other inputs; may be NULL */
    bool reads_input_only;           /* open no other file, and run no program */
    unsigned jobs;                   /* 0 for one for each core */
    ProgressFunc progress;
} ReadOptions;

/* How many threads may read: at least 1. */
static inline unsigned read_options_jobs(const ReadOptions *options)
{
    return options->jobs > 0 ? options->jobs : g_get_num_processors();
}

/* The letters that may follow the colon in one of perf's events, as in `cycles:ppp`. */
#define EVENT_MODIFIERS "ukhIGHpPSDWebR"

typedef struct {
    const ReadOptions *options;
    Input *input;
    Profile *profile; /* the first of `input` */
    const char *path; /* of the file whose bytes the stream gives unchanged; else NULL */
    size_t line;      /* the number of the line last given, from 1 */

    bool keeps_samples_whole; /* --time takes a sample that lasts by its start, and clips none */
    bool depth_is_checked;    /* the format has held every stack to LIMIT_STACK_FRAMES */
    bool notes_are_complete;  /* the input is a saved one, and holds what read_input() would add */
    /* How to get symbols, as a sentence, where the format knows better than read_input(). */
    const char *symbol_advice;

    BlockCutter cutter;
    GString *block;
    Span unread;
    char *whole;
    Spellings spellings;
    char *failure;
    size_t failure_line;
    LineCount lines;
    bool saw_time;
    double start_seconds;
} Reader;

/* Borrows all three. */
void reader_init(Reader *reader, Stream *stream, const ReadOptions *options, Input *input);
void reader_clear(Reader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

/* Text. A parser uses one of these, or read_stacks() of parsers/common/batch.h. */

/* The next line, without its end and trailing blanks; valid until the next call. Before that
 * call, say what the line was with one of the next three: see parsers/common/line_count.h. */
bool reader_next_line(Reader *reader, Span *line);

/* The current line is data, or part of a record, even if --metric or --time leaves it out. */
static inline void reader_use_line(Reader *reader)
{
    line_count_use(&reader->lines, reader->line);
}

/* The current line is known to be no data: the format's banner, heading, rule or comment. */
static inline void reader_ignore_line(Reader *reader)
{
    line_count_ignore(&reader->lines);
}

/* The current line was meant as data but cannot be read, wherever it stands. */
void reader_skip_line(Reader *reader);

/* The same for earlier lines, such as those of a record that was never finished. */
void reader_skip_lines(Reader *reader, LineSet lines);

/* The start of the input, as detection saw it. Only before any of it is read. */
Span reader_head(Reader *reader);

/* The whole input, followed by a NUL and valid until the reader is cleared. */
bool reader_whole(Reader *reader, Span *all);

/* Names. All are cleaned and demangled. */

/* See spellings_add() and spellings_resolve(). */
SymbolId reader_source_frame(Reader *reader, const Frame *frame);

/* The same for a frame with no file or line. */
SymbolId reader_frame(Reader *reader, Span name, FrameKind kind, Span module);

/* The same for a bare name, whose shape may tell its kind, as that of NAME_TRUNCATED does. */
SymbolId reader_name(Reader *reader, Span name);

/* A command, or a thread that is a frame. */
SymbolId reader_command(Reader *reader, Span name);

/* `name id`, for a sample's thread. NO_SYMBOL unless times are kept. */
SymbolId reader_thread(Reader *reader, Span name, int64_t id);

/* The name of a table's row, which keeps offsets and suffixes. */
SymbolId reader_row_name(Reader *reader, Span name);

/* Warns if `text` is not UTF-8. The functions above do that for names; this is for other data, such
 * as a cell that holds no number. */
void reader_check_bytes(Reader *reader, Span text);

/* Samples. A format that first builds a draft of the tree may also hand that over, weights and all.
 */

/* The node of a stack of `count` frames, which are given leaf first. */
NodeId reader_stack(Reader *reader, const SymbolId *frames, size_t count);

/* Adds a sample, or the part of it that is inside --time, and says whether there was any. Its
 * `seconds` may be by any clock; the first that this or reader_in_window() sees is the start. For
 * the time of a row, `stack` is the child of ROOT with the row's name. */
bool reader_add_sample(Reader *reader, Sample sample);

/* Adds `weight`, with no time, to the stack of `count` frames, which are given leaf first. Returns
 * its node. */
NodeId reader_add_leaf_first(Reader *reader, const SymbolId *frames, size_t count, double weight);

/* Adds weight that the input counts but does not place. */
void reader_add_not_listed(Reader *reader, double weight);

/* Adds the self weights of a tree on the profile's symbols, with no times. It serves a format that
 * can tell them only once it has seen the whole. The weight of ROOT becomes NAME_NOT_LISTED. */
void reader_add_tree(Reader *reader, const CallTree *tree);

/* Hands over the tree and the times so far, in a profile that the caller owns, and leaves the
 * reader's empty. */
Profile *reader_take_draft(Reader *reader);

/* Choices. */

typedef enum { MATCH_NONE, MATCH_NEAR, MATCH_EXACT } MetricMatch;

/* How well --metric `wanted` names `metric`. It is near whatever the case, and `cycles` is near
 * `cycles:ppp` and `cycles/freq=99/`. With a colon after it, as `perf script` prints an event, a
 * name chooses only itself. */
MetricMatch match_metric(const char *wanted, const char *metric);

/* Makes `name` the metric to read, unless --metric names one. It still has to be offered. */
void reader_prefer_metric(Reader *reader, Span name);

/* Lists a metric of the input, and says whether it is the one to read: that which --metric names,
 * else the first offered. A near name is chosen as well; if the exact one follows it, read_input()
 * starts again. Takes time in proportion to the number of metrics. */
bool reader_offer_metric(Reader *reader, Span name);

/* Whether a record at `seconds`, by any clock, is inside --time. The first call sets the start. */
bool reader_in_window(Reader *reader, double seconds);

/* Complaints. For notes and warnings in a parser's own words, see input_note(). */

/* Ends the reading with "what is wrong; what to do", at the current line if there is one. */
void reader_fail(Reader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same with the `exceeded` of a tree, a table or some symbols, unless that is NULL. */
static inline void reader_fail_at_limit(Reader *reader, const char *exceeded)
{
    if (exceeded)
        reader_fail(reader, "%s", exceeded);
}

/* Also true once a limit is passed, so a parser that loops over more than lines should ask. */
bool reader_failed(Reader *reader);
