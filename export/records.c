#include "export/records.h"

#include "export/json.h"
#include "model/numbers.h"
#include "model/text.h"

#include <math.h>

static void begin_cell(const Records *records)
{
    const size_t column = records->cells_written % records->keys->len;
    if (records->syntax == RECORDS_JSON) {
        g_string_append(records->out, column > 0                   ? ", "
                                      : records->cells_written > 0 ? ",\n  {"
                                                                   : "\n  {");
        json_append_string(records->out, records->keys->pdata[column]);
        g_string_append(records->out, ": ");
    } else if (column > 0) {
        g_string_append_c(records->out, records->syntax == RECORDS_CSV ? ',' : '\t');
    }
}

static void end_cell(Records *records)
{
    if (++records->cells_written % records->keys->len == 0)
        g_string_append_c(records->out, records->syntax == RECORDS_JSON ? '}' : '\n');
}

/* A spreadsheet that parts cells at semicolons would find a formula after one, so that is quoted
 * too. */
static void append_cell(GString *out, const char *text, bool is_csv)
{
    const bool is_quoted = is_csv && strpbrk(text, ",;\"");
    const char first = text[strspn(text, " ")];
    if (is_quoted)
        g_string_append_c(out, '"');
    if (text[0] && strchr(FORMULA_STARTS, first))
        g_string_append_c(out, '\'');
    if (!is_quoted) {
        g_string_append(out, text);
        return;
    }
    for (const char *at = text; *at; at++)
        g_string_append_len(out, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    g_string_append_c(out, '"');
}

void records_add_text(Records *records, const char *text)
{
    begin_cell(records);
    if (records->syntax == RECORDS_JSON)
        json_append_string(records->out, text);
    else if (text)
        append_cell(records->out, text, records->syntax == RECORDS_CSV);
    end_cell(records);
}

void records_add_number(Records *records, double value)
{
    begin_cell(records);
    if (records->syntax == RECORDS_JSON)
        json_append_number(records->out, value);
    else if (isfinite(value))
        g_string_append(records->out, number_plain(value).text);
    end_cell(records);
}

Records records_begin(GString *out, RecordSyntax syntax, const GPtrArray *keys)
{
    Records records = {out, syntax, keys, 0};
    for (guint i = 0; i < keys->len && syntax != RECORDS_JSON; i++)
        records_add_text(&records, keys->pdata[i]);
    g_string_append(out, syntax == RECORDS_JSON ? "[" : "");
    return records;
}

void records_end(const Records *records)
{
    g_string_append(records->out, records->syntax == RECORDS_JSON ? "\n]\n" : "");
}
