/* What a profile or a comparison comes to, in a few sentences. */
#pragma once

#include "layout/chart.h"

typedef struct {
    GString *lead;          /* the one thing to know */
    GString *rest;          /* may be empty */
    NodeId path;            /* the call path behind the lead, or NO_NODE */
    const char *path_title; /* a literal */
    const Cause *cause;     /* of a comparison: the one that the lead is about, or NULL */
    bool needs_timeline;    /* the work changes along time, or threads wait for each other */
} Summary;

/* For an input of one profile. `follows_verdict` says that a comparison's headline stands above. */
Summary summary_of(const ChartInput *input, const ChartOptions *options, bool follows_verdict);

/* Of one cause of a comparison, which need not be its first. */
Summary summary_of_cause(const Comparison *comparison, const Cause *cause);

void summary_clear(Summary *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Summary, summary_clear)
