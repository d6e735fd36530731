/* For tests that start from a fixture and change it. */
#pragma once

#include "tests/checks.h"

static inline GString *fixture(const char *name)
{
    g_autofree char *path = g_build_filename(SOURCE_ROOT, "tests/fixtures", name, NULL);
    g_autofree char *bytes = NULL;
    gsize length = 0;
    assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    return g_string_new_len(bytes, (gssize)length);
}

static inline Profile *read_fixture(const char *name, ReadOptions options)
{
    g_autoptr(GString) bytes = fixture(name);
    return read_bytes(span_of_string(bytes), options);
}

/* The fixture up to where `end` first stands. */
static inline Profile *read_fixture_before(const char *name, const char *end)
{
    g_autoptr(GString) text = fixture(name);
    assert_contains(text->str, end);
    return read_text(g_string_truncate(text, (gsize)(strstr(text->str, end) - text->str))->str);
}

static inline void assert_no_damage(const Profile *profile)
{
    const Note *note = find_note(profile, NOTE_DAMAGE, "");
    assert_string_equal(note ? note->text : "", "");
}

static inline void assert_two_runs_warn(const char *name)
{
    g_autoptr(GString) run = fixture(name);
    g_autofree char *both = g_strdup_printf("Before:\n%s\nAfter:\n%s", run->str, run->str);
    g_autoptr(Profile) profile = read_text(both);
    assert_non_null(find_note(profile, NOTE_DAMAGE, "--baseline"));
}

/* With any one byte changed, it is refused or read, and what is read has a finite weight. */
static inline void assert_survives_damage(Span sound, const char *format)
{
    static const char replacements[] = {'\0', '\x7F', '\xFF', '(', '9'};
    g_autofree char *bytes = g_memdup2(sound.data, sound.length);
    for (size_t at = 0; at < sound.length; at++) {
        bytes[at] = replacements[at % sizeof replacements];
        g_autoptr(GError) error = NULL;
        const ReadOptions options = {.format = format, .keeps_times = true, .keeps_lines = true};
        g_autoptr(Profile) profile = profile_of_input(
            read_input_from_memory((Span){bytes, sound.length}, "input", &options, &error));
        assert_true(profile ? isfinite(tree_total(profile->tree)) : error != NULL);
        bytes[at] = sound.data[at];
    }
}

static inline void assert_fixture_survives_damage(const char *name)
{
    g_autoptr(GString) bytes = fixture(name);
    g_autofree char *format = g_path_get_dirname(name);
    assert_survives_damage(span_of_string(bytes), format);
}
