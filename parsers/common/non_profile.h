/* Kinds of input that a format's grammar can meet by chance, somewhere in their length. */
#pragma once

#include "model/span.h"

/* Pictures, programs and the like. Text with a few bad bytes, or a block of zeros, is not. */
bool looks_binary(Span head);

/* A script, or a text with more sentences than a message has around its data. */
bool looks_like_document(Span head);

/* Whether at least half of a line's words are numbers or names from code. A sentence, a greeting
 * and the header of a mail are not. */
bool looks_like_data(Span line);

/* "Before:", "## After the patch", "With the fix:" and the like, alone on a line. */
bool looks_like_run_heading(Span line);

/* A line with a time of day or a level such as INFO, and a text of only such lines. */
bool looks_like_log_entry(Span line);
bool looks_like_log(Span head);
