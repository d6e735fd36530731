#include "analysis/names/input_names.h"

#include "analysis/names/frame_names.h"

enum { MAX_COMPONENTS = 5 };

static void name_after_tail(Input *input, const char *path, unsigned components)
{
    Span name = span_of(g_str_equal(path, "-") ? STANDARD_INPUT : path);
    while (name.length > 1 && span_ends_with(name, "/"))
        name.length--;
    input_set_name(input, path_tail(name, components));
}

void input_name_after(Input *input, const char *path)
{
    name_after_tail(input, path, 1);
}

static bool names_differ(Input *const *inputs, size_t count)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++)
        g_hash_table_add(names, inputs[i]->name);
    return g_hash_table_size(names) == count;
}

void inputs_name_apart(Input *const *inputs, const char *const *paths, size_t count)
{
    for (unsigned components = 2; components <= MAX_COMPONENTS && !names_differ(inputs, count);
         components++) {
        for (size_t i = 0; i < count; i++)
            name_after_tail(inputs[i], paths[i], components);
    }
}

void input_label(Input *input, const char *label)
{
    input_set_name(input, span_of(label));
    input->has_final_name = true;
    g_clear_pointer(&input->title, g_free);
}
