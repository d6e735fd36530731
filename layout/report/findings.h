/* What a profile or a comparison comes to, in a few sentences. */
#pragma once

#include "layout/chart.h"

typedef struct {
    char *lead;  /* the one thing to know */
    char *rest;  /* may be empty */
    NodeId path; /* the call path behind the lead, or NO_NODE */
} Findings;

/* For a subject of one profile. */
Findings findings_of(const ChartInput *subject);
void findings_clear(Findings *findings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Findings, findings_clear)
