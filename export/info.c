#include "export/export.h"
#include "export/json.h"

#include <math.h>

static const char *kind_of(const Profile *profile)
{
    return profile_has_rows(profile) ? "table" : "stacks";
}

static const char *note_text(const Profile *profile, guint index)
{
    return g_array_index(profile->input->notes, Note, index).text;
}

static void write_json(const Profile *profile, GString *out)
{
    json_append_string(g_string_append(out, "{\n  \"format\": "), profile->input->format);
    json_append_string(g_string_append(out, ",\n  \"kind\": "), kind_of(profile));
    json_append_string(g_string_append(out, ",\n  \"title\": "), profile->input->title);
    json_append_string(g_string_append(out, ",\n  \"unit\": "), profile->metric.unit);
    json_append_number(g_string_append(out, ",\n  \"total\": "), profile->total);
    json_append_number(g_string_append(out, ",\n  \"samples\": "),
                       profile->samples > 0 ? profile->samples : (double)NAN);
    json_append_number(g_string_append(out, ",\n  \"runs\": "), (double)profile_run_count(profile));
    json_append_string(g_string_append(out, ",\n  \"metric\": "), profile->metric.name);
    g_string_append(out, ",\n  \"metrics\": [");
    for (guint i = 0; i < profile->input->metrics->len; i++)
        json_append_string(g_string_append(out, i ? ", " : ""), profile->input->metrics->pdata[i]);
    g_string_append(out, "],\n  \"notes\": [");
    for (guint i = 0; i < profile->input->notes->len; i++)
        json_append_string(g_string_append(out, i ? ", " : ""), note_text(profile, i));
    g_string_append(out, "],\n  \"facts\": {");
    for (guint i = 0; i < profile->input->facts->len; i++) {
        const Fact *fact = &g_array_index(profile->input->facts, Fact, i);
        json_append_string(g_string_append(out, i ? ", " : ""), fact->label);
        json_append_string(g_string_append(out, ": "), fact->value);
    }
    g_string_append(out, "}\n}\n");
}

static void write_line(GString *out, const char *label, const char *value)
{
    if (value && *value)
        g_string_append_printf(out, "%-14s %s\n", label, value);
}

static void write_metrics(const Profile *profile, GString *out)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < profile->input->metrics->len; i++)
        g_string_append(g_string_append(list, i ? ", " : ""), profile->input->metrics->pdata[i]);
    write_line(out, "metric", profile->metric.name);
    if (profile->input->metrics->len > 1)
        write_line(out, "metrics", list->str);
}

static void write_text(const Profile *profile, GString *out)
{
    write_line(out, "format", profile->input->format);
    write_line(out, "kind", kind_of(profile));
    write_line(out, "title", profile->input->title);
    write_metrics(profile, out);
    write_line(out, "unit", profile->metric.unit);
    if (!isnan(profile->total))
        write_line(out, "total", number_grouped(profile->total).text);
    if (profile->samples > 0)
        write_line(out, "samples", number_grouped(profile->samples).text);
    if (profile->runs->len > 1)
        write_line(out, "runs", number_grouped(profile->runs->len).text);
    if (profile_has_rows(profile))
        write_line(out, "rows", number_grouped(profile->table->rows->len).text);
    else
        write_line(out, "call paths", number_grouped(profile->tree->count - 1).text);
    for (guint i = 0; i < profile->input->facts->len; i++) {
        const Fact *fact = &g_array_index(profile->input->facts, Fact, i);
        g_autofree char *label = g_ascii_strdown(fact->label, -1);
        write_line(out, label, fact->value);
    }
    for (guint i = 0; i < profile->input->notes->len; i++)
        write_line(out, "note", note_text(profile, i));
}

void export_info(const Profile *profile, bool json, GString *out)
{
    (json ? write_json : write_text)(profile, out);
}
