/* The shorter forms of a function's name in C, C++, Rust, Go, Java, Python and JavaScript. */
#pragma once

#include <glib.h>

/* The forms (char *) of `name`, longest first, starting with the name itself. It loses in turn:
 * compiler suffixes, hashes and folders; arguments; template arguments; leading namespaces. */
GPtrArray *short_names(const char *name);
