/* What users match names with: a Perl-style pattern, or after a leading `=` the literal name. */
#pragma once

#include "model/symbols.h"

typedef struct {
    char *source; /* as the user wrote it */
    GRegex *regex;
    char *replacement; /* for a rename, or the name of a category; else NULL */
} Pattern;

/* An array of Pattern, which are alternatives. */
GArray *patterns_new(void);

/* A pattern that does not compile is a usage error. */
bool patterns_add(GArray *patterns, const char *source, GError **error);

/* Adds `RE=TEXT`, split at the last `=`. TEXT may refer to groups as \1. */
bool patterns_add_rename(GArray *patterns, const char *source, GError **error);

/* Adds `NAME=RE`, split at the first `=`. */
bool patterns_add_category(GArray *patterns, const char *source, GError **error);

/* These three take NULL for no patterns. */
static inline bool patterns_given(const GArray *patterns)
{
    return patterns && patterns->len > 0;
}
bool patterns_match(const GArray *patterns, const char *name);

/* For each SymbolId, whether its name or its function's matches. Free with g_free(). */
bool *patterns_match_symbols(const GArray *patterns, const Symbols *symbols);

/* `name` after each rename in turn. */
char *patterns_rename(const GArray *patterns, const char *name);

/* “a” or “b”, for a note. */
char *patterns_describe(const GArray *patterns);
