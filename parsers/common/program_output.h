/* For recordings that only their own tool can read: runs it, and reads what it prints. */
#pragma once

#include "parsers/common/reader.h"

/* A descriptor of the input as a file, since such tools seek in it. A pipe or an archive is copied
 * to a file with no name. Returns -1 once the reader has failed. Not for `reads_input_only`. */
int reader_open_as_file(Reader *reader);

typedef struct {
    const char *const *arguments;   /* the program, its subcommand and the rest; ends with NULL */
    const char *const *environment; /* NULL for our own */
    int input;                      /* a file, which it gets as standard input, from the start */
    const char *reason;             /* why it is needed, as a clause; or NULL */
} ProgramCall;

/* What the program prints. The stream ends in an error if the program is missing, fails or is
 * killed, and nothing is run under `reads_input_only`. Freeing the stream ends the process. */
Stream *program_output_start(ProgramCall call, const ReadOptions *options);

/* What it wrote to standard error, as one clean line; empty until its output has ended. */
const char *program_output_complaint(const Stream *output);

/* Has `read` take the output for the input. Fails the reader if the program failed, or complained
 * and gave no samples; any other complaint becomes a warning. */
void program_output_read(Stream *output, Reader *reader, void (*read)(Reader *reader));
