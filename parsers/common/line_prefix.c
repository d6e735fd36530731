#include "parsers/common/line_prefix.h"

#include "parsers/common/non_profile.h"
#include "parsers/common/scan.h"

enum { LINES_LOOKED_AT = 64, MAX_PREFIX_BYTES = 400 };

#define CLOCK "\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d+)?"
#define ISO_TIME "\\d{4}-\\d\\d-\\d\\d[T ]" CLOCK "(?:Z|[+-]\\d\\d:?\\d\\d)?"
#define SYSLOG_TIME "[A-Z][a-z]{2} [ \\d]\\d " CLOCK
#define KERNEL_TIME "\\[ *\\d+\\.\\d{6}\\]"

/* A line that was empty may have lost the blank after its prefix. */
#define END "(?: |$)"

/* `cat -n` and `nl`. */
static const char LINE_NUMBER[] = "(?=[ \\d]{6}(?:\t|$)) *\\d+(?:\t|$)";

/* Where one begins with another, the longer comes first. */
static const char *const PREFIXES[] = {
    LINE_NUMBER,
    /* journalctl and syslog */
    "(?:" SYSLOG_TIME "|" ISO_TIME "|" KERNEL_TIME ") \\S+ (?:[^ :]+\\[\\d+\\]|kernel):" END,
    /* GitLab, which numbers its streams */
    ISO_TIME " [0-9a-f]{2}[OE](?:[ +]|$)",
    /* `gh run view --log`, which names the job and the step */
    "[^\t]+\t[^\t]+\t(?:\xEF\xBB\xBF)?" ISO_TIME END,
    /* `kubectl logs --prefix` and `docker compose logs`, with or without their times */
    "(?:\\[pod/\\S+\\]|[\\w.-]+[-_]\\d+ +\\|)(?: " ISO_TIME ")?" END,
    /* GitHub, Azure, Jenkins, `kubectl logs --timestamps`, ts and dmesg */
    "(?:" ISO_TIME "|" SYSLOG_TIME "|" CLOCK "|\\[(?:" ISO_TIME "|" CLOCK ")\\]|" KERNEL_TIME
    ")" END,
};

GRegex *line_prefix_compile(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
}

bool line_prefix_take(const GRegex *prefix, Span *line)
{
    const Span head = span_head(*line, MAX_PREFIX_BYTES);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (!g_regex_match_full(prefix, head.data, (gssize)head.length, 0, 0, &match, NULL) ||
        !g_match_info_fetch_pos(match, 0, NULL, &end))
        return false;
    *line = span_after(*line, (size_t)end);
    return true;
}

/* A column of counts has the shape of line numbers, but does not go up by one. */
static bool counts_lines(Span prefix, double *previous)
{
    const double expected = *previous + 1;
    return parse_number(span_trim(prefix), previous) && (expected == 1 || *previous == expected);
}

static bool has_prefix(Span text, const char *pattern, bool *is_on_all)
{
    g_autoptr(GRegex) prefix = line_prefix_compile(pattern);
    size_t with = 0;
    size_t without = 0;
    double number = 0;
    for (Span line; with + without < LINES_LOOKED_AT && take_line(&text, &line);) {
        if (line.length == 0)
            continue;
        Span rest = line;
        const bool is_taken = line_prefix_take(prefix, &rest);
        if (is_taken ? pattern == LINE_NUMBER &&
                           !counts_lines(span_between(line.data, rest.data), &number)
                     : looks_like_data(span_head(line, MAX_PREFIX_BYTES)))
            return false;
        with += is_taken;
        without += !is_taken;
    }
    *is_on_all = without == 0;
    return with > without;
}

const char *line_prefix_find(Span text, bool *is_on_all)
{
    for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++) {
        if (has_prefix(text, PREFIXES[i], is_on_all))
            return PREFIXES[i];
    }
    return NULL;
}
