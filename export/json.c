#include "export/json.h"

#include "model/numbers.h"

#include <math.h>

void json_append_string(GString *out, const char *text)
{
    if (!text) {
        g_string_append(out, "null");
        return;
    }
    g_string_append_c(out, '"');
    for (const char *at = text; *at; at++) {
        if (*at == '"' || *at == '\\')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
    g_string_append_c(out, '"');
}

void json_append_number(GString *out, double value)
{
    g_string_append(out, isfinite(value) ? number_plain(value).text : "null");
}
