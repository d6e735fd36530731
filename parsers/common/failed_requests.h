/* What it means for a load test that requests failed. */
#pragma once

#include "model/input.h"

/* Notes their share. A server that answers everything with an error is quicker than any that works,
 * so a share that deserves a warning also keeps the input from passing a gate. */
void note_failed_requests(Input *input, double failed, double requests);
