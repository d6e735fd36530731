/* A row may be named by a command or a URL, and needs its arguments to be told from the next. These
 * put `…` for the arguments that look like credentials. */
#pragma once

#include "model/profile.h"

/* NULL if it has none, and for NULL. */
char *text_without_secrets(const char *text);

/* In the names of rows, and in the titles and notes of tables. The profiles share their symbols. */
void hide_secrets(Profile *const *profiles, size_t count);
