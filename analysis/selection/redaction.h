/* Keeps what the user has renamed out of all else that an output says. `patterns` is of Pattern,
 * and may be NULL. */
#pragma once

#include "model/profile.h"

/* Modules, files and metrics are renamed as frames are. A title or a fact that matches is left out
 * instead: a rename that merges threads by dropping their numbers would turn a date or a version
 * into a wrong one. */
void redact_description(Input *input, const GArray *patterns);

/* For the same reason, running text such as a note or a line of source gets `…` for each match. A
 * pattern also meets each word alone, as it would meet a name. */
char *redact_text(const char *text, const GArray *patterns);
void redact_notes(Input *input, const GArray *patterns);

/* Renames the inputs that have no label, and numbers those that this leaves alike. */
void redact_input_names(Input *const *inputs, size_t count, const GArray *patterns);

/* The program of a command line, with none of its arguments or its folders. */
char *command_without_arguments(const char *command);
