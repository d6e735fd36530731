/* Unwinding and naming in real binaries: subject.c, built in the ways that users build theirs. */
#include "symbolize/binary_names.h"
#include "symbolize/elf_file.h"
#include "tests/parsers/perf/data/builder.h"
#include "tests/program.h"

#define SUBJECT SOURCE_ROOT "/tests/symbolize/subject.c"
#define ID "00112233445566778899aabbccddeeff01234567"
#define COMPILE "cc -O2 '" SUBJECT "' -o subject -Wl,--build-id=0x" ID
#define RECORD " && ./subject call " ID " >recording"

#define INLINED "main;work;outer;inner;take_sample 1\n"
#define PLAIN "main;work;take_sample 1\n"
#define UNNAMED "[subject];[subject];[subject] 1\n"

static void run(const char *script)
{
    g_auto(Run) done = run_shell(script);
    assert_string_equal(done.status == 0 ? "" : done.err, "");
    assert_int_equal(done.status, 0);
}

static bool succeeds(const char *script)
{
    g_auto(Run) done = run_shell(script);
    return done.status == 0;
}

static Profile *read_recording(const char *folder)
{
    const GPtrArray folders = {(gpointer *)&folder, folder != NULL};
    const ReadOptions options = {.symbol_folders = &folders, .keeps_lines = true};
    g_autoptr(GError) error = NULL;
    Profile *profile = profile_of_input(read_input("recording", &options, &error));
    assert_string_equal(error ? error->message : "", "");
    return profile;
}

static void assert_stack_ends(const char *folder, const char *ending)
{
    g_autoptr(Profile) profile = read_recording(folder);
    g_autofree char *folded = folded_text(profile);
    assert_string_equal(folded + strlen(folded) - MIN(strlen(folded), strlen(ending)), ending);
}

static void assert_whole_stack_ends(const char *ending)
{
    assert_stack_ends(NULL, ending);
    g_autoptr(Profile) profile = read_recording(NULL);
    g_autofree char *folded = folded_text(profile);
    assert_true(g_str_has_prefix(folded, ":7;_start;"));
}

static void assert_warns(const char *part)
{
    g_autoptr(Profile) profile = read_recording(NULL);
    assert_non_null(find_note(profile, NOTE_DAMAGE, part));
}

static void assert_lines(void)
{
    static const char *const functions[] = {"work", "outer", "inner"};
    g_autofree char *source = NULL;
    assert_true(g_file_get_contents(SUBJECT, &source, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    g_autoptr(Profile) profile = read_recording(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        const Symbol *symbol = symbol_called(profile, functions[i]);
        assert_in_range(symbol->line, 1, g_strv_length(lines));
        g_autofree char *comment = g_strconcat("the line of ", functions[i], NULL);
        assert_contains(lines[symbol->line - 1], comment);
        assert_string_equal(symbol->line_file, SUBJECT);
        assert_string_equal(symbol->module, "subject");
        assert_int_equal(symbol->is_inlined, i > 0);
    }
}

static void inlined_calls_and_lines_come_from_any_dwarf(void **state)
{
    static const char *const flags[] = {
        "-g",
        "-gdwarf-4 -no-pie",
        "-g -gz -fno-asynchronous-unwind-tables",
        "-g -gsplit-dwarf",
        "-g -ffunction-sections -Wl,--gc-sections -fno-omit-frame-pointer",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        g_autofree char *script = g_strconcat(COMPILE " ", flags[i], RECORD, NULL);
        run(script);
        assert_whole_stack_ends(INLINED);
        assert_lines();
    }
}

static void clang_needs_no_table_of_addresses(void **state)
{
    if (!succeeds("clang -O2 -g '" SUBJECT "' -o subject"))
        skip();
    run("./subject call >recording");
    assert_whole_stack_ends(INLINED);
    assert_lines();
}

static void dwarf_that_dwz_moved_is_found(void **state)
{
    if (!succeeds("command -v dwz"))
        skip();
    run(COMPILE " -g && cp subject twin && dwz -m shared.debug subject twin" RECORD);
    assert_whole_stack_ends(INLINED);
    assert_lines();
}

static void unwinding_passes_signals_and_realigned_stacks(void **state)
{
    run(COMPILE " && ./subject aligned >recording");
    assert_whole_stack_ends("main;aligned;work;take_sample 1\n");
    run("./subject signal >recording");
    assert_whole_stack_ends(";work;take_sample 1\n");
    g_autoptr(Profile) profile = read_recording(NULL);
    assert_near(weight_of(profile, "main").total, 1, 0);

    run("./subject deep >recording");
    assert_stack_ends(NULL, ":7;[truncated];deep;work;take_sample 1\n");
    assert_warns("record with --call-graph dwarf,32768");
}

static void debug_files_are_found_by_link_and_by_build_id(void **state)
{
    run(COMPILE " -g && objcopy --only-keep-debug subject kept && strip subject" RECORD);
    assert_stack_ends(NULL, UNNAMED);
    assert_warns("Install the debug symbols of subject");

    run("mkdir -p tree/.build-id/00 && cp kept tree/.build-id/00/$(echo " ID " | cut -c3-).debug");
    assert_stack_ends("tree", INLINED);
    run("objcopy --add-gnu-debuglink=kept subject && mkdir .debug && mv kept .debug");
    assert_whole_stack_ends(INLINED);
    /* Without the binary there are no rules to unwind by, but there are names. */
    run("rm subject");
    assert_stack_ends("tree", ";take_sample 1\n");
}

static void a_link_with_no_build_id_is_checked_by_its_checksum(void **state)
{
    run(COMPILE " -g -Wl,--build-id=none && objcopy --only-keep-debug subject kept && "
                "objcopy -S --add-gnu-debuglink=kept subject && ./subject call >recording");
    assert_whole_stack_ends(INLINED);
    run("echo >>kept");
    assert_stack_ends(NULL, UNNAMED);
}

static void another_build_gives_no_names(void **state)
{
    run(COMPILE RECORD " && mkdir old && mv subject old && " COMPILE
                       "ff -Dtake_sample=innocent -Wl,--build-id=sha1");
    assert_stack_ends(NULL, ";[subject] 1\n");
    assert_warns("another build of subject");
    assert_stack_ends("old", PLAIN);

    run("cache=.debug/.build-id/00/$(echo " ID
        " | cut -c3-) && mkdir -p $cache && cp old/subject $cache/elf && "
        "HOME=$PWD flamepress fold recording | grep -q 'main;work;take_sample 1'");
}

static void with_no_build_id_a_replaced_file_gives_no_names(void **state)
{
    run(COMPILE " && ./subject call >recording");
    run("mkdir other && cp /bin/sh other/subject");
    assert_stack_ends("other", PLAIN);
    run("mkdir old && mv subject old && " COMPILE
        " -Dtake_sample=innocent && touch -d tomorrow subject");
    assert_stack_ends(NULL, ";[subject] 1\n");
    assert_warns("another build of subject");
    g_autoptr(Profile) moved = read_recording("old");
    assert_stack_ends("old", PLAIN);
    assert_null(find_note(moved, NOTE_DAMAGE, ""));
}

static void a_copy_gives_names_only_if_its_calls_fit_the_recording(void **state)
{
    run(COMPILE " && ./subject aligned >recording && ./subject call >short && mkdir same other && "
                "cp subject same && mv subject gone && " COMPILE
                " -Dtake_sample=innocent -falign-functions=256 && mv subject other");
    assert_stack_ends("same", "main;aligned;work;take_sample 1\n");
    g_autoptr(Profile) same = read_recording("same");
    assert_non_null(find_note(same, NOTE_DAMAGE, "No build id vouches for subject"));
    assert_stack_ends("other", ";[subject] 1\n");

    /* Three calls are too few to tell. */
    run("mv short recording");
    assert_stack_ends("same", UNNAMED);
    g_autoptr(Profile) unproven = read_recording("same");
    assert_non_null(find_note(unproven, NOTE_DAMAGE, "does not show that the file here"));
}

/* Sets a field of each mapping, and adds the kernel's release unless that is NULL. */
static void edit_recording(size_t offset, uint32_t value, const char *release)
{
    enum { PIPE_HEADER_BYTES = 16, FEATURE_KERNEL_RELEASE = 4 };
    g_autofree char *bytes = NULL;
    Span rest = {0};
    assert_true(g_file_get_contents("recording", &bytes, &rest.length, NULL));
    g_autoptr(GString) file = g_string_new_len(bytes, (gssize)rest.length);
    rest = span_after(span_of_string(file), PIPE_HEADER_BYTES);
    for (Record record; take_record(&rest, &record);) {
        if (record.type == PERF_RECORD_MMAP2)
            memcpy((char *)record.body.data + offset, &value, sizeof value);
    }
    g_autoptr(GString) body = body_of(WORDS(FEATURE_KERNEL_RELEASE));
    put_string(body, release ? release : "");
    if (release)
        put_record(file, RECORD_FEATURE, 0, span_of_string(body));
    assert_true(g_file_set_contents("recording", file->str, (gssize)file->len, NULL));
}

enum { AT_MAJOR = 32, AT_INODE = 40, AT_GENERATION = 48, AT_PROTECTION = 56 };

static void another_machine_gets_no_names_from_this_ones_files(void **state)
{
    run(COMPILE " && ./subject aligned >recording");
    edit_recording(AT_MAJOR, 999, NULL);
    assert_whole_stack_ends("main;aligned;work;take_sample 1\n");
    edit_recording(AT_INODE, 1, "0.0.1");
    assert_stack_ends(NULL, ";[subject];[subject] 1\n");
    assert_warns("no build id for subject");

    run("./subject aligned " ID " >recording");
    edit_recording(AT_PROTECTION, PROT_EXEC, "0.0.1");
    assert_stack_ends(NULL, ";[libc.so.6];main;aligned;work;take_sample 1\n");
}

static void perf_inject_makes_up_a_generation_and_a_protection(void **state)
{
    run(COMPILE " && ./subject call >recording");
    edit_recording(AT_GENERATION, 1, NULL);
    edit_recording(AT_PROTECTION, S_IFREG | 0600, NULL);
    assert_whole_stack_ends(PLAIN);
}

static void a_frame_pointer_of_zero_ends_a_stack_only_at_the_entry(void **state)
{
    run(COMPILE " && ./subject bare >recording");
    assert_stack_ends(NULL, ":7;[truncated];bare;work;take_sample 1\n");
    assert_warns("could not be unwound");
    run("PADDING=$(printf %9000s) ./subject early >recording");
    g_autoptr(Profile) profile = read_recording(NULL);
    assert_null(find_note(profile, NOTE_DAMAGE, "could not be unwound"));
    assert_near(weight_of(profile, "work").total, 1, 0);
}

static void dwarf_that_cannot_be_decompressed_is_noted(void **state)
{
    run(COMPILE " -g -gz=zlib" RECORD);
    g_autoptr(ElfFile) file = elf_file_open("subject");
    GElf_Shdr header;
    assert_non_null(elf_file_section(file, ".debug_info", &header));
    /* The section starts with the number of its compression, and none has 9. */
    g_autofree char *script =
        g_strdup_printf("printf '\\11' | dd of=subject conv=notrunc status=none bs=1 seek=%ju",
                        (uintmax_t)header.sh_offset);
    run(script);
    assert_whole_stack_ends(PLAIN);
    g_autoptr(Profile) profile = read_recording(NULL);
    assert_non_null(find_note(profile, NOTE_LIMIT, "The DWARF of subject is compressed"));
}

static void only_regular_files_are_opened(void **state)
{
    run(COMPILE " -g -gsplit-dwarf" RECORD " && for f in *.dwo; do rm $f && mkfifo $f; done");
    assert_whole_stack_ends(PLAIN);
    run("rm subject && mkfifo subject");
    assert_warns("The recorded subject is not here");
}

static void a_damaged_binary_does_no_harm(void **state)
{
    run(COMPILE " -g" RECORD);
    g_autofree char *whole = NULL;
    gsize length = 0;
    assert_true(g_file_get_contents("subject", &whole, &length, NULL));
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (int round = 0; round < 20; round++) {
        g_autofree char *bytes = g_memdup2(whole, length);
        for (int i = 0; i < 100; i++)
            bytes[g_rand_int_range(dice, 1024, (int)length)] = (char)g_rand_int(dice);
        assert_true(g_file_set_contents_full("subject", bytes, (gssize)length, 0, 0700, NULL));
        g_autoptr(Profile) profile = read_recording(NULL);
        assert_near(profile->total, 1, 0);
    }
}

/* Whether some 8-byte step into a PLT section of `library` has the name. */
static bool plt_has(const char *library, const char *name)
{
    static const char *const sections[] = {".plt", ".plt.sec", ".plt.got"};
    g_autoptr(ElfFile) file = elf_file_open(library);
    g_autofree char *path = g_canonicalize_filename(library, NULL);
    const BinaryIdentity binary = {BINARY_ELF, path, .build_id = file->build_id};
    BinaryNames *names = binary_names_read(&(SymbolSearch){0}, &binary);
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(Frame));
    bool is_found = false;
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        GElf_Shdr header = {0};
        const bool is_there = elf_file_section(file, sections[i], &header);
        for (uint64_t at = 0; is_there && at < header.sh_size; at += 8) {
            binary_names_frames(names, (CodePlace){header.sh_offset + at, path, false}, frames);
            is_found |= span_is(g_array_index(frames, Frame, 0).name, name);
        }
    }
    binary_names_free(names);
    return is_found;
}

static void plt_entries_are_named_after_their_functions(void **state)
{
    write_file("call.c", "int far(void); int near(void) { return far() + 1; }");
    run("cc -shared -fPIC call.c -o plain.so && cc -shared -fPIC call.c -o marked.so "
        "-fcf-protection -Wl,-z,ibtplt");
    assert_true(plt_has("plain.so", "far@plt"));
    assert_true(plt_has("plain.so", "__cxa_finalize@plt"));
    assert_true(plt_has("marked.so", "far@plt"));
    assert_false(plt_has("plain.so", "_init"));
    if (succeeds(
            "clang --target=aarch64-linux -fuse-ld=lld -nostdlib -shared -fPIC call.c -o arm.so"))
        assert_true(plt_has("arm.so", "far@plt"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(inlined_calls_and_lines_come_from_any_dwarf),
        scratch_test(clang_needs_no_table_of_addresses),
        scratch_test(dwarf_that_dwz_moved_is_found),
        scratch_test(unwinding_passes_signals_and_realigned_stacks),
        scratch_test(debug_files_are_found_by_link_and_by_build_id),
        scratch_test(a_link_with_no_build_id_is_checked_by_its_checksum),
        scratch_test(another_build_gives_no_names),
        scratch_test(with_no_build_id_a_replaced_file_gives_no_names),
        scratch_test(a_copy_gives_names_only_if_its_calls_fit_the_recording),
        scratch_test(another_machine_gets_no_names_from_this_ones_files),
        scratch_test(perf_inject_makes_up_a_generation_and_a_protection),
        scratch_test(a_frame_pointer_of_zero_ends_a_stack_only_at_the_entry),
        scratch_test(dwarf_that_cannot_be_decompressed_is_noted),
        scratch_test(only_regular_files_are_opened),
        scratch_test(a_damaged_binary_does_no_harm),
        scratch_test(plt_entries_are_named_after_their_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
