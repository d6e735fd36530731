#include "config.h"
#include "tests/parsers/changed_fixture.h"
#include "tests/parsers/json/json_inputs.h"

#if HAVE_LIBDW
#include "symbolize/elf_file.h"

#include <glib/gstdio.h>
#endif

static void cpu_time_is_a_second_metric(void **state)
{
    assert_fixture_metric("firefox/processed.json", "cpu", 2400, UNIT_MICROSECONDS);
    g_autoptr(Profile) profile = read_fixture("firefox/processed.json", (ReadOptions){0});
    assert_metrics(profile, "samples cpu");
    assert_non_null(find_note(profile, NOTE_LIMIT, "while waiting"));
    assert_kind(profile, "schedule", KIND_KERNEL);
    assert_true(symbol_called(profile, "sift")->is_inlined);
    assert_int_equal(profile->input->facts->len, 1); /* `product` names the host */
}

static void times_count_from_the_first_sample_of_any_thread(void **state)
{
    const ReadOptions options = {.keeps_times = true};
    g_autoptr(Profile) processed = read_fixture("firefox/processed.json", options);
    assert_times(processed, "0.002:1 0.003:1 0.004:1 0.005:5 0:1 ");
    g_autoptr(Profile) deltas = read_fixture("firefox/shared.json", options);
    assert_times(deltas, "0:1 0.001:1 0.002:1 0.001:1 0.002:1 ");
    g_autoptr(Profile) raw = read_fixture("firefox/raw.json", options);
    assert_times(raw, "0:1 0.001:1 0.002:1 0.5:1 0.501:1 ");
    assert_string_equal(symbol_called(raw, "alpha")->module, "app.js");
}

static void weights_may_be_of_another_kind(void **state)
{
    g_autoptr(Profile) profile =
        read_fixture_with("firefox/processed.json", ":\"samples\"", ":\"tracing-ms\"");
    assert_string_equal(profile->metric.unit, UNIT_MILLISECONDS);
    assert_near(profile->total, 9, 0);
    assert_near(profile->samples, 0, 0);
}

static void damage_is_refused(void **state)
{
    static const char *const cases[][3] = {
        {"[null,0,1,0]", "[null,2,1,0]", "its tables lack"},
        {"[2,2,1,3]", "[2,2,1,4]", "its tables lack"},
        {"\"frame\":[0,1,2,3]", "\"frame\":[0,1,2,9]", "its tables lack"},
        {"[1,1,1,5]", "[1,1,1,-5]", "--baseline"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_changed_fixture_refused("firefox/processed.json", cases[i][0], cases[i][1],
                                       cases[i][2]);
    assert_fixture_survives_damage("firefox/processed.json");
    assert_fixture_survives_damage("firefox/shared.json");
    assert_fixture_survives_damage("firefox/raw.json");
}

#if HAVE_LIBDW
/* One sample at `address` of a library. */
static Profile *read_address(const char *path, const char *code_id, uint64_t address,
                             ReadOptions options)
{
    g_autofree char *text = g_strdup_printf(
        "{'libs':[{'name':'mill','path':'%s','codeId':'%s'}],'threads':[{'name':'t',"
        "'frameTable':{'address':[%" G_GUINT64_FORMAT "],'func':[0],'lib':[0]},"
        "'funcTable':{'name':[0]},'stackTable':{'prefix':[null],'frame':[0]},"
        "'samples':{'stack':[0]},'stringArray':['0x1']}]}",
        path, code_id, address);
    return read_json(text, options);
}

/* A copy of this program whose first segment starts later, so that addresses differ from offsets
 * in the file. Returns the address of the entry point. */
static uint64_t write_shifted_program(const char *path, GString *code_id)
{
    enum { SHIFT = 0x800 };
    g_autoptr(ElfFile) own = elf_file_open("/proc/self/exe");
    for (size_t i = 0; i < own->build_id.length; i++)
        g_string_append_printf(code_id, "%02x", own->build_id.bytes[i]);
    gsize size = 0;
    const Elf64_Ehdr *header = g_bytes_get_data(own->bytes, &size);
    Elf64_Phdr *segment = (Elf64_Phdr *)((const char *)header + header->e_phoff);
    while (segment->p_type != PT_LOAD)
        segment++;
    segment->p_vaddr += segment->p_flags & PF_X ? 0 : SHIFT;
    assert_true(g_file_set_contents(path, (const char *)header, (gssize)size, NULL));
    return header->e_entry - segment->p_vaddr;
}
#endif

static void addresses_are_named_only_from_the_recorded_build(void **state)
{
#if HAVE_LIBDW && GLIB_SIZEOF_VOID_P == 8
    g_autofree char *folder = g_dir_make_tmp("firefox-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "mill", NULL);
    g_autoptr(GString) id = g_string_new(NULL);
    const uint64_t entry = write_shifted_program(path, id);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_ptr_array_add(folders, folder);
    g_autoptr(Profile) found = read_address(path, id->str, entry, (ReadOptions){0});
    g_autoptr(Profile) moved =
        read_address("/gone/mill", id->str, entry, (ReadOptions){.symbol_folders = folders});
    g_autoptr(Profile) closed =
        read_address(path, id->str, entry, (ReadOptions){.reads_input_only = true});
    g_autoptr(Profile) unchecked = read_address(path, "", entry, (ReadOptions){0});
    g_autoptr(Profile) changed = read_address(path, "0123456789abcdef", entry, (ReadOptions){0});
    assert_int_equal(g_remove(path) | g_rmdir(folder), 0);
    if (id->len == 0)
        skip(); /* The linker gave this program no build id. */
    assert_folded(found, "t;_start 1\n");
    assert_folded(moved, "t;_start 1\n");
    assert_folded(closed, "t;[mill] 1\n");
    assert_folded(unchecked, "t;[mill] 1\n");
    assert_folded(changed, "t;[mill] 1\n");
    assert_non_null(find_note(unchecked, NOTE_DAMAGE, "samply load"));
    assert_non_null(find_note(changed, NOTE_DAMAGE, "another build of mill"));
#else
    skip();
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpu_time_is_a_second_metric),
        cmocka_unit_test(times_count_from_the_first_sample_of_any_thread),
        cmocka_unit_test(weights_may_be_of_another_kind),
        cmocka_unit_test(damage_is_refused),
        cmocka_unit_test(addresses_are_named_only_from_the_recorded_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
