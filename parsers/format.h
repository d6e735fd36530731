/* The input formats. Adding one takes a descriptor, a line here and a row in format.c. */
#pragma once

#include "parsers/common/reader.h"

/* How sure a format is of the start of an input. The surest wins, and of equals the earlier row. */
typedef enum {
    SNIFF_NO,
    SNIFF_POSSIBLE, /* nothing speaks against it, but its grammar takes almost anything */
    SNIFF_LIKELY,   /* the lines fit its grammar */
    SNIFF_STRONG,   /* they fit a grammar that other text does not meet by chance */
    SNIFF_CERTAIN,  /* it has the format's magic number or banner */
} Sniff;

/* As much of a head as a sniffer searches for a banner, which only a message can stand before. */
static inline Span head_start(Span head)
{
    return span_head(head, 1 << 14);
}

typedef struct Format Format;
struct Format {
    const char *name;
    const char *summary;
    bool is_binary; /* it gets the bytes as they are; text is stripped as parsers/common/paste.h
                       says */
    /* `head` is at least 64 KiB, or all of the input. It ends with a line, unless that line would
     * take it past 1 MiB. Prose may stand before and after the data. NULL if the format is read
     * only by name. Every run calls most of these, so they must be quick. */
    Sniff (*sniff)(Span head);
    void (*read)(Reader *reader);
    /* For a format of text that has a binary form too: a descriptor of the same name, in no table,
     * for the inputs that it claims. Else NULL. */
    const Format *binary_form;
};

extern const Format bcc_format;
extern const Format benchmark_format;
extern const Format bpftrace_format;
extern const Format callgrind_format;
extern const Format cpuprofile_format;
extern const Format cyclictest_format;
extern const Format dhat_format;
extern const Format dtrace_format;
extern const Format fio_format;
extern const Format firefox_format;
extern const Format flame_html_format;
extern const Format flame_svg_format;
extern const Format flame_text_format;
extern const Format folded_diff_format;
extern const Format folded_format;
extern const Format ftrace_format;
extern const Format ftrace_graph_format;
extern const Format ghc_format;
extern const Format gprof_format;
extern const Format hdr_histogram_format;
extern const Format heapprofile_format;
extern const Format importtime_format;
extern const Format instruments_format;
extern const Format jfr_format;
extern const Format latency_stats_format;
extern const Format macos_sample_format;
extern const Format massif_format;
extern const Format node_prof_format;
extern const Format nsys_format;
extern const Format nvprof_format;
extern const Format perf_data_format;
extern const Format perf_report_format;
extern const Format perf_script_format;
extern const Format perf_stat_format;
extern const Format perf_trace_format;
extern const Format pprof_format;
extern const Format pstats_format;
extern const Format rprof_format;
extern const Format speedscope_format;
extern const Format stack_dump_format;
extern const Format stackprof_format;
extern const Format strace_format;
extern const Format table_format;
extern const Format trace_dat_format;
extern const Format trace_event_format;
extern const Format values_format;

/* Ends with NULL. */
extern const Format *const FORMATS[];

/* NULL if there is none of that name. */
const Format *format_named(const char *name);
