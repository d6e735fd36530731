#include "parsers/perf/stat/counter_words.h"

#include "parsers/common/scan.h"

enum { STAMP_DECIMALS = 9 };

bool counter_parse_stamp(Span text, double *seconds)
{
    return text.length > STAMP_DECIMALS + 1 && span_end(text)[-STAMP_DECIMALS - 1] == '.' &&
           parse_number(text, seconds);
}

bool word_is_event(Span word)
{
    return word.length > 0 && g_ascii_isalnum(word.data[0]) && !span_is_digits(word) &&
           !span_contains(word, " ") && !span_contains(word, "%");
}

bool word_is_common_event(Span event)
{
    static const char *const parts[] = {"task-clock",   "cpu-clock",     "context-switches",
                                        "page-faults",  "cycles",        "instructions",
                                        "cache-misses", "branch-misses", "cpu-migrations"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (span_starts_with(event, parts[i]))
            return true;
    }
    return false;
}

bool word_is_group_of_cpus(Span word)
{
    return word.length >= 2 && (word.data[0] == 'S' || word.data[0] == 'N') &&
           is_digit(word.data[1]) && is_digit(span_end(word)[-1]);
}

bool word_is_cpu_or_thread(Span word)
{
    const size_t length = word.length;
    while (word.length > 0 && is_digit(span_end(word)[-1]))
        word.length--;
    return word.length < length && (span_is(word, "CPU") || span_ends_with(word, "-"));
}

bool word_is_counter_unit(Span word)
{
    static const char *const units[] = {"msec", "ns",  "us",     "usec",  "Joules", "mJ", "Watts",
                                        "MiB",  "KiB", "mWatts", "Bytes", "MB",     "M",  "MHz",
                                        "'C",   "C",   "rpm",    "V",     "W",      "J",  "A"};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (span_is_caseless(word, units[i]))
            return true;
    }
    return false;
}
