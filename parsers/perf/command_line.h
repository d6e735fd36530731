/* The command line that perf keeps in a recording. */
#pragma once

#include "model/input.h"

/* Divides perf's `arguments`, which end with NULL, into FACT_COMMAND, which has the recorded
 * program and its arguments, and the fact "Recorded with". That one is published as it is, so it
 * has only perf's options, and `…` for any value that could name a file, a user or a process. */
void perf_describe_arguments(Input *input, char **arguments);

/* The same for the line that `--header` prints, which has no quotes. A word that may be a piece of
 * a path with blanks is taken for the program only if a thread has its name, so this is best called
 * after the samples are read. Else FACT_COMMAND starts with `…`. */
void perf_describe_command_line(Input *input, Span line);
