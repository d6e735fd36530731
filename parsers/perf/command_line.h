/* The command line that perf keeps in a recording. */
#pragma once

#include "model/input.h"

/* Appends `word` and a blank, with quotes if a shell would need them. */
void append_shell_word(GString *line, Span word);

/* Divides `line` into FACT_COMMAND, which has the recorded program and its arguments, and the fact
 * "Recorded with". That one is published as it is, so it has only perf's options, and `…` for any
 * value that could name a file, a user or a process. */
void perf_describe_command_line(Input *input, Span line);
