/* JSON values. */
#pragma once

#include <glib.h>

/* `text` is clean, as all text in the model is. NULL gives null. */
void json_append_string(GString *out, const char *text);

/* NAN gives null. */
void json_append_number(GString *out, double value);
