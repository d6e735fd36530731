#include "analysis/runs/description.h"

static bool has_fact(const Input *input, const Fact *wanted)
{
    for (guint i = 0; i < input->facts->len; i++) {
        const Fact *fact = &g_array_index(input->facts, Fact, i);
        if (g_str_equal(fact->label, wanted->label) && g_str_equal(fact->value, wanted->value))
            return true;
    }
    return false;
}

static void add_note(Input *sum, const Note *note, const char *part_name)
{
    for (guint i = 0; i < sum->notes->len; i++) {
        Note *known = &g_array_index(sum->notes, Note, i);
        if (texts_differ_only_in_numbers(known->text, note->text)) {
            known->further_parts++;
            known->varies |= !g_str_equal(known->text, note->text);
            return;
        }
    }
    const guint count = sum->notes->len;
    input_note(sum, note->kind, note->line, "%s", note->text);
    if (sum->notes->len > count)
        g_array_index(sum->notes, Note, count).part_name = g_intern_string(part_name);
}

void description_add(Input *sum, const Input *other)
{
    sum->summed_count = MAX(sum->summed_count, 1) + 1;
    sum->has_failed_runs |= other->has_failed_runs;
    sum->elapsed = sum->elapsed > 0 && other->elapsed > 0 ? sum->elapsed + other->elapsed : 0;
    if (g_strcmp0(sum->title, other->title) != 0)
        g_clear_pointer(&sum->title, g_free);
    for (guint i = sum->facts->len; i-- > 0;) {
        if (!has_fact(other, &g_array_index(sum->facts, Fact, i)))
            g_array_remove_index(sum->facts, i);
    }
    for (guint i = 0; i < other->notes->len; i++)
        add_note(sum, &g_array_index(other->notes, Note, i), other->name);
}

void description_finish(Input *sum)
{
    for (guint i = 0; i < sum->notes->len && sum->summed_count > 1; i++) {
        Note *note = &g_array_index(sum->notes, Note, i);
        const bool is_everywhere = note->further_parts + 1 >= sum->summed_count;
        const char *part = note->part_name ? note->part_name : sum->name;
        if (note->kind != NOTE_SELECTION && (note->varies || !is_everywhere)) {
            g_autofree char *text = note->text;
            note->text =
                note->further_parts == 0
                    ? g_strdup_printf("%s: %s", part, text)
                    : g_strdup_printf("%s, and %u more alike: %s", part, note->further_parts, text);
        }
        *note = (Note){note->text, note->kind, note->line, .tells_reversal = note->tells_reversal};
    }
}
