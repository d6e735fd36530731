/* What inputs are called in figures and sentences. */
#pragma once

#include "model/input.h"

/* Names a folder's mean after the folder. */
void input_name_after(Input *input, const char *path);

/* `perf.data` against `perf.data` says nothing, so inputs of one name get as many of the folders
 * in their `paths` as it takes to tell them apart. */
void inputs_name_apart(Input *const *inputs, const char *const *paths, size_t count);

/* Gives an input the user's own name for it, which also replaces its title. */
void input_label(Input *input, const char *label);
