/* From bytes to an input. */
#pragma once

#include "parsers/common/reader.h"

/* Reads the file at `path`, or standard input for "-". An error's message starts with the file and,
 * where there is one, the line. */
Input *read_input(const char *path, const ReadOptions *options, GError **error);

/* The same for bytes in memory. */
Input *read_input_from_memory(Span bytes, const char *name, const ReadOptions *options,
                              GError **error);

/* What messages call the input at `path`. */
const char *input_display_name(const char *path);
