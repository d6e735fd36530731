/* A run of perf, as the stream of what it prints. */
#pragma once

#include "parsers/common/stream.h"

/* Starts `arguments`, with no shell and with the file `input` as standard input. The stream ends in
 * an error if perf is missing, fails or is killed. Freeing the stream ends the process. */
Stream *perf_process_start(const char *const *arguments, int input, ProgressFunc progress);

/* What perf wrote to standard error, as one clean line, once its stream has ended. */
const char *perf_process_complaint(const Stream *stream);
