#include "parsers/perf/data/through_perf.h"

#include "parsers/common/program_output.h"
#include "parsers/format.h"

/* A .perfconfig can turn stacks upside down, and a figure must not depend on the network. */
static GStrv perf_environment(void)
{
    GStrv environment = g_environ_setenv(g_get_environ(), "PERF_CONFIG", "/dev/null", true);
    return g_environ_setenv(environment, "DEBUGINFOD_URLS", "", true);
}

/* Removes the field that perf says it cannot print, as with the time under --per-thread. */
static bool drop_refused_field(GString *fields, const Stream *perf)
{
    const char *error_text = program_output_complaint(perf);
    return (strstr(error_text, "Cannot print 'time' field") &&
            g_string_replace(fields, ",time", "", 1)) ||
           (strstr(error_text, "Cannot print 'period' field") &&
            (g_string_replace(fields, ",period", "", 1) ||
             g_string_replace(fields, ",+period", "", 1)));
}

static bool has_tracepoints(const Recording *recording)
{
    for (guint i = 0; i < recording->events->len; i++) {
        if (((const Event *)recording->events->pdata[i])->attributes.type == PERF_TYPE_TRACEPOINT)
            return true;
    }
    return false;
}

static Stream *start_perf_script(int input, const Recording *recording, const char *reason,
                                 const ReadOptions *options)
{
    enum { MORE_THAN_A_HEADER = 1 << 18 };
    /* A list that names the fields of tracepoints makes perf complain of the other events. */
    g_autoptr(GString) fields =
        g_string_new(has_tracepoints(recording) ? "+ip,+sym,+dso,+period"
                                                : "comm,tid,time,period,event,ip,sym,dso");
    g_auto(GStrv) environment = perf_environment();
    while (true) {
        /* Left alone, perf stops at 127 frames, and so loses the outermost; no record has room for
         * 8192. It also refuses a file of another owner. */
        const char *const arguments[] = {
            "perf",
            "script",
            "--header",
            "--show-lost-events",
            "--show-switch-events",
            "--show-task-events",
            "--max-stack=8192",
            "-F",
            fields->str,
            "--force",
            "-i",
            recording->is_piped ? "-" : "/dev/stdin",
            NULL,
        };
        const ProgramCall call = {arguments, (const char *const *)environment, input, reason};
        g_autoptr(Stream) perf = program_output_start(call, options);
        stream_peek(perf, MORE_THAN_A_HEADER);
        if (!drop_refused_field(fields, perf))
            return g_steal_pointer(&perf);
    }
}

void read_through_perf(Reader *reader, int input, const Recording *recording, const char *reason)
{
    g_autoptr(Stream) perf = start_perf_script(input, recording, reason, reader->options);
    program_output_read(perf, reader, perf_script_format.read);
}
