/* Mangled C++ and Rust names, through libiberty. */
#pragma once

#include "model/span.h"

/* The readable form of `name`, or NULL if it is neither mangled nor a Rust name that another
 * tool left half done. A leading "module`" and a trailing
 * "@plt" are kept. Free with g_free(). */
char *demangle(Span name);

/* The same, but a C++ name has no parameters and no return type, as perf prints it. */
char *demangle_without_parameters(Span name);
