#include "model/profile.h"
#include "model/text.h"

/* More than this would be the file's doing, and nobody would read them. */
enum { MAX_NOTES = 64, MAX_TEXT_BYTES = 2000 };

static void clear_note(gpointer note)
{
    g_free(((Note *)note)->text);
}

static void clear_fact(gpointer data)
{
    Fact *fact = data;
    g_free(fact->label);
    g_free(fact->value);
}

static char *short_clean_text(Span text)
{
    return g_strstrip(text_clean(span_head(text, MAX_TEXT_BYTES)));
}

Input *input_new(const char *name)
{
    Input *input = g_new(Input, 1);
    *input = (Input){
        .name = short_clean_text(span_of(name)),
        .format = "",
        .metrics = g_ptr_array_new(),
        .profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free),
        .notes = g_array_new(false, false, sizeof(Note)),
        .facts = g_array_new(false, false, sizeof(Fact)),
    };
    g_array_set_clear_func(input->notes, clear_note);
    g_array_set_clear_func(input->facts, clear_fact);
    g_autoptr(Symbols) symbols = symbols_new();
    g_ptr_array_add(input->profiles, profile_new(input, symbols));
    return input;
}

void input_free(Input *input)
{
    while (input) {
        g_autofree Input *freed = input;
        input = freed->baseline;
        g_clear_pointer(&freed->benchmarks, g_ptr_array_unref);
        g_array_unref(freed->facts);
        g_array_unref(freed->notes);
        g_ptr_array_unref(freed->profiles);
        g_ptr_array_unref(freed->metrics);
        g_free(freed->title);
        g_free(freed->name);
    }
}

Profile *input_add_profile(Input *input)
{
    Profile *profile = profile_new(input, input_profile(input)->symbols);
    g_ptr_array_add(input->profiles, profile);
    return profile;
}

bool input_has_note(const Input *input, const char *text)
{
    for (guint i = 0; i < input->notes->len; i++) {
        if (g_str_equal(g_array_index(input->notes, Note, i).text, text))
            return true;
    }
    return false;
}

void input_note(Input *input, NoteKind kind, size_t line, const char *format, ...)
{
    if (input->notes->len >= MAX_NOTES && kind != NOTE_SELECTION)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *text = short_clean_text(span_of(raw));
    if (input_has_note(input, text))
        return;
    const Note note = {.text = g_steal_pointer(&text), .kind = kind, .line = line};
    g_array_append_val(input->notes, note);
}

void input_add_fact(Input *input, const char *label, Span value)
{
    for (guint i = 0; i < input->facts->len; i++) {
        if (g_str_equal(g_array_index(input->facts, Fact, i).label, label))
            return;
    }
    const Fact fact = {g_strdup(label), short_clean_text(value)};
    g_array_append_val(input->facts, fact);
}

void input_set_title(Input *input, Span title)
{
    g_free(input->title);
    input->title = short_clean_text(title);
}

void input_set_name(Input *input, Span name)
{
    g_autofree char *old = input->name;
    input->name = short_clean_text(name);
}

static const char *past_number(const char *text)
{
    return g_ascii_isdigit(*text) ? text + strspn(text, "0123456789.,") : text;
}

void note_drop_advice(char *text)
{
    static const char *const verbs[] = {"record ",  "give ",    "save ",   "put ",
                                        "install ", "profile ", "rebuild "};
    for (char *end = text; (end = strpbrk(end, ";.")) != NULL; end++) {
        if (end[1] != ' ')
            continue;
        const char *next = strstr(end + 1, ". ");
        g_autofree char *part = next ? g_strndup(end + 1, (gsize)(next - end)) : g_strdup(end + 1);
        part[strcspn(part, ";")] = '\0';
        bool is_advice = strstr(part, " -") || strchr(part, '`');
        for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
            is_advice |= g_ascii_strncasecmp(part + 1, verbs[i], strlen(verbs[i])) == 0;
        if (is_advice) {
            memcpy(end, ".", sizeof ".");
            return;
        }
    }
}

bool texts_differ_only_in_numbers(const char *a, const char *b)
{
    for (;; a++, b++) {
        a = past_number(a);
        b = past_number(b);
        if (*a != *b || *a == '\0')
            return *a == *b;
    }
}

const Profile *input_find_profile(const Input *input, Quantity quantity)
{
    for (guint i = 0; i < input->profiles->len; i++) {
        const Profile *profile = input->profiles->pdata[i];
        if (profile->metric.quantity == quantity)
            return profile;
    }
    return NULL;
}

void inputs_list_notes(const Input *const *inputs, size_t count, NoteKind kind, GPtrArray *notes)
{
    for (size_t i = 0; i < count; i++) {
        for (guint n = 0; n < inputs[i]->notes->len; n++) {
            const Note *note = &g_array_index(inputs[i]->notes, Note, n);
            size_t first = 0;
            while (note->kind == kind && !input_has_note(inputs[first], note->text))
                first++;
            if (note->kind != kind || first < i)
                continue;
            size_t more = 0;
            for (size_t other = i + 1; other < count; other++)
                more += input_has_note(inputs[other], note->text);
            const char *name = inputs[i]->name;
            g_ptr_array_add(notes, more + 1 == count ? g_strdup(note->text)
                                   : more == 0       ? g_strdup_printf("%s: %s", name, note->text)
                                               : g_strdup_printf("%s and %zu more: %s", name, more,
                                                                 note->text));
        }
    }
}
