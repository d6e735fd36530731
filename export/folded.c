#include "export/export.h"

static void append_stack(const Profile *profile, const GArray *path, GString *text)
{
    for (guint i = 0; i < path->len; i++) {
        const size_t start = text->len;
        g_string_append(text, profile_frame(profile, g_array_index(path, NodeId, i))->name);
        for (char *at = strchr(text->str + start, ';'); at; at = strchr(at, ';'))
            *at = ':';
        g_string_append_c(text, i + 1 < path->len ? ';' : ' ');
    }
}

/* Read back, such a line would be taken for a comment, a quotation or a prompt, and be lost. */
static void protect_start(GString *line)
{
    if (line->str[0] == '#')
        g_string_prepend(g_string_erase(line, 0, 1), "＃");
    else if (line->str[0] == '>' || g_str_has_prefix(line->str, "$ ") ||
             g_str_has_prefix(line->str, "% "))
        g_string_prepend_c(line, ' ');
}

static int compare_lines(gconstpointer left, gconstpointer right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

double export_folded_size(const Profile *profile)
{
    g_autofree double *lengths = g_new0(double, profile->tree->count);
    double size = 0;
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Node *node = profile_node(profile, id);
        lengths[id] = lengths[node->parent] + profile_frame(profile, id)->length + 1;
        size += node->self > 0 ? lengths[id] : 0;
    }
    return size;
}

void export_folded(const Profile *profile, bool header, GString *out)
{
    if (header)
        g_string_append_printf(out, "# unit: %s\n", profile->metric.unit);
    /* Read back, the count would be taken for that of these stacks. */
    const bool is_part = tree_total(profile->tree) < 0.99 * profile->total;
    if (header && profile->samples > 0 && !is_part)
        g_string_append_printf(out, "# samples: %s\n", number_plain(profile->samples).text);

    g_autoptr(GStringChunk) storage = g_string_chunk_new(1 << 20);
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(NodeId));
    g_autoptr(GString) line = g_string_new(NULL);
    for (NodeId node = 1; node < profile->tree->count; node++) {
        if (!(profile_node(profile, node)->self > 0))
            continue;
        tree_path(profile->tree, node, path);
        append_stack(profile, path, g_string_truncate(line, 0));
        g_string_append(line, number_plain(profile_node(profile, node)->self).text);
        protect_start(line);
        g_ptr_array_add(lines, g_string_chunk_insert_len(storage, line->str, (gssize)line->len));
    }
    g_ptr_array_sort(lines, compare_lines);
    for (guint i = 0; i < lines->len; i++)
        g_string_append_c(g_string_append(out, lines->pdata[i]), '\n');
}
