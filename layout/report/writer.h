/* What the files that write a summary share. */
#pragma once

#include "analysis/groups/categories.h"
#include "layout/report/summary.h"

typedef struct {
    const Profile *profile;
    Summary summary;
    GStringChunk *texts; /* which last as long as the writing */
} SummaryWriter;

/* One term of a sentence that splits the total. */
typedef struct {
    const char *words; /* "in parse", "running" */
    double weight;
} SplitTerm;

/* Appends a sentence, or the start of one. */
void say(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

const char *writer_printf(const SummaryWriter *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *writer_name(const SummaryWriter *writer, SymbolId symbol);

/* "parse", "the rest of execute". */
const char *writer_category(const SummaryWriter *writer, const Groups *categories, SymbolId id);

/* "22%", with a decimal only near nothing or all; the weight itself where there is no total. */
NumberText writer_share(const SummaryWriter *writer, double weight);

/* "Of 4.03 s of CPU time". */
const char *writer_whole(const SummaryWriter *writer);

/* What stands before item `index` of a list of `count`: nothing, ", " or " and ". */
const char *list_joint(size_t index, size_t count);

/* "22% is in parse, 17% in send and 9% in log", where `verb` is " is" or empty. */
const char *writer_terms(const SummaryWriter *writer, const SplitTerm *terms, size_t count,
                         const char *verb);

/* split_summary.c. `categories` is NULL where the weights do not add up. */
void describe_stacks(SummaryWriter *writer, const Groups *categories);

/* row_summary.c */
void describe_rows(SummaryWriter *writer);
void describe_distribution(SummaryWriter *writer);

/* change_summary.c */
void describe_comparison(SummaryWriter *writer, const Comparison *comparison, bool follows_verdict);
void describe_cause(SummaryWriter *writer, const Comparison *comparison, const Cause *cause);
