/* The pieces in which bpftrace and btrace print a map. */
#pragma once

#include "parsers/common/scan.h"

/* Takes `@name` if `[` or `:` follows it. */
bool bpftrace_take_map(Span *text, Span *name);

/* Splits `KEY]: VALUE`, the end of an entry. The value is empty if a histogram follows. */
bool bpftrace_split_entry(Span text, Span *key, Span *value);

/* A number, or the total of what stats() prints. */
bool bpftrace_parse_value(Span text, double *value);

/* `[4K, 8K)   12 |@@@   |` */
bool bpftrace_parse_bucket(Span text, Span *label, double *count);

/* Where the bucket with this label starts. */
double bpftrace_bucket_start(Span label);
