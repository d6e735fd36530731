/* Running the first stages of the reader alone, and the headings that many tests use. */
#pragma once

#include "parsers/perf/report/parse.h"
#include "tests/checks.h"

#define SELF_HEADING "# Overhead  Symbol\n"
#define CHILDREN_HEADING "# Children  Self  Symbol\n"

static inline Report *parse(const char *text)
{
    const ReadOptions options = {0};
    g_autoptr(Stream) stream = stream_from_memory(span_of(text));
    g_autoptr(Input) input = input_new("input");
    g_auto(Reader) reader;
    reader_init(&reader, stream, &options, input);
    g_autoptr(GString) command_line = g_string_new(NULL);
    g_autoptr(GPtrArray) reports = report_parse(&reader, command_line);
    assert_int_equal(reports->len, 1);
    assert_false(reader_failed(&reader));
    assert_int_equal(reader.lines.unreadable.count, 0);
    return g_ptr_array_steal_index(reports, 0);
}

static inline const char *name_of(const Report *report, SymbolId name)
{
    return name == NO_SYMBOL ? "" : report->names->items[name].name;
}

static inline char *replaced(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

/* As a web page shows it. */
static inline char *on_one_line(const char *text)
{
    return replaced(text, "\\s+", " ");
}

/* Both as it is and on one line. */
static inline void assert_rebuilds(const char *text, const char *folded)
{
    g_autofree char *line = on_one_line(text);
    assert_reads_as(text, "perf-report", folded);
    assert_reads_as(line, "perf-report", folded);
}

/* `expected` has all notes, joined by spaces. */
static inline void assert_notes(const char *text, const char *expected)
{
    g_autoptr(Profile) profile = read_text(text);
    g_autoptr(GString) notes = g_string_new(NULL);
    for (guint i = 0; i < profile->input->notes->len; i++)
        g_string_append_printf(notes, "%s%s", i ? " " : "",
                               g_array_index(profile->input->notes, Note, i).text);
    assert_string_equal(notes->str, expected);
}
