/* trace-cmd's trace.dat, by way of `trace-cmd report`. */
#include "parsers/common/program_output.h"
#include "parsers/format.h"

#include <unistd.h>

static Sniff sniff_trace_dat(Span head)
{
    return span_starts_with(head, "\x17\x08\x44tracing") ? SNIFF_CERTAIN : SNIFF_NO;
}

static void read_report(Reader *reader)
{
    const Span head = reader_head(reader);
    const Sniff graph = ftrace_graph_format.sniff(head);
    const bool is_graph = graph > SNIFF_NO && graph >= ftrace_format.sniff(head);
    (is_graph ? &ftrace_graph_format : &ftrace_format)->read(reader);
}

static void read_trace_dat(Reader *reader)
{
    static const char *const arguments[] = {"trace-cmd", "report", "-i", "/dev/stdin", NULL};
    if (sniff_trace_dat(reader_head(reader)) == SNIFF_NO) {
        reader_fail(reader, "does not start as a trace.dat does; leave out --from");
        return;
    }
    const int input = reader->options->reads_input_only ? -1 : reader_open_as_file(reader);
    if (reader_failed(reader))
        return;
    const ProgramCall call = {arguments, NULL, input, "it is a trace.dat"};
    g_autoptr(Stream) report = program_output_start(call, reader->options);
    program_output_read(report, reader, read_report);
    input_add_fact(reader->input, "Read by", SPAN("trace-cmd report"));
    if (input >= 0)
        close(input);
}

const Format trace_dat_format = {
    .name = "trace-dat",
    .summary = "trace-cmd's trace.dat, which takes trace-cmd to read",
    .is_binary = true,
    .sniff = sniff_trace_dat,
    .read = read_trace_dat,
};
