/* Formats that we know and do not read. */
#pragma once

#include "model/span.h"

/* What the input is and how to convert it, as an error message; NULL if it is none of them. */
const char *unsupported_format_advice(Span head);
