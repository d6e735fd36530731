/* Two kinds of input that a format's grammar can meet by chance, somewhere in their length. */
#pragma once

#include "model/span.h"

/* Pictures, programs and the like. Text with a few bad bytes, or a block of zeros, is not. */
bool looks_binary(Span head);

/* A script, or a text with more sentences than a message has around its data. */
bool looks_like_document(Span head);
