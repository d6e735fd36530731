/* The inputs of a run: read, merged, selected, named and compared. */
#pragma once

#include "cli/settings.h"

typedef struct {
    GPtrArray *profiles; /* Profile * */
    Profile *baseline;
    Comparison *comparison;
    size_t warning_count;
} Inputs;

/* Prints the warnings, which with --strict fail it. `inputs` needs clearing either way. */
bool inputs_load(Inputs *inputs, const Settings *settings, GError **error);
void inputs_clear(Inputs *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inputs, inputs_clear)

ChartInput inputs_for_chart(const Inputs *inputs);
