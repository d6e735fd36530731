/* Recordings built byte by byte. Their names come from text files in the scratch folder. */
#include "tests/checks.h"
#include "tests/parsers/perf/data/builder.h"
#include "tests/program.h"

#include <zstd.h>

#define TEXT 0xffffffff81000000
#define MODULE 0xffffffffc0000000
#define BPF 0xffffffffd0000000

#define JIT_MAP "1000 100 main\n0x1100 0x100 work\n1200 100 JS:*sum app.js:3\n"

static ReadOptions with_scratch(ReadOptions options)
{
    static const char *folders[] = {"."};
    static const GPtrArray list = {(gpointer *)folders, 1};
    options.symbol_folders = &list;
    return options;
}

static Profile *read_built(Builder *builder, ReadOptions options)
{
    g_autoptr(GString) file = file_form(builder);
    return read_bytes(span_of_string(file), with_scratch(options));
}

/* In the file form and in the pipe form. */
static void assert_builds(Builder *builder, ReadOptions options, const char *folded)
{
    g_autoptr(Profile) profile = read_built(builder, options);
    assert_folded(profile, folded);
    g_autoptr(GString) pipe = pipe_form(builder);
    g_autoptr(Profile) piped = read_bytes(span_of_string(pipe), with_scratch(options));
    assert_folded(piped, folded);
}

static void assert_notes(Builder *builder, NoteKind kind, const char *part)
{
    g_autoptr(Profile) profile = read_built(builder, (ReadOptions){0});
    if (!find_note(profile, kind, part))
        assert_string_equal(
            profile->input->notes->len ? g_array_index(profile->input->notes, Note, 0).text : "",
            part);
}

/* A process `shop` with the functions of JIT_MAP. */
static Builder shop(uint64_t fields)
{
    write_file("perf-7.map", JIT_MAP);
    Builder builder = builder_new(fields);
    add_name(&builder, "shop");
    add_mapping(&builder, 0x1000, "//anon");
    return builder;
}

static void samples_become_stacks_under_their_command(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    add_sample(&builder, 250, WORDS(USER, 0x1110, 0x1010));
    add_sample(&builder, 30, WORDS(USER, 0x1120, 0x1020));
    /* The leaf is where it says, but a return address stands for the call before it. */
    add_sample(&builder, 4, WORDS(USER, 0x1200, 0x1100));
    assert_builds(&builder, (ReadOptions){0}, "shop;main;JS:*sum app.js:3 4\nshop;main;work 280\n");

    g_autoptr(Profile) profile = read_built(&builder, (ReadOptions){0});
    assert_string_equal(profile->metric.unit, UNIT_NANOSECONDS);
    assert_near(profile->samples, 3, 0);
    assert_kind(profile, "work", KIND_JIT);
    assert_int_equal(profile->input->notes->len, 0);
    const Fact *facts = (const Fact *)profile->input->facts->data;
    assert_string_equal(facts[0].value, "0.0.1");
    assert_string_equal(facts[profile->input->facts->len - 1].value, "flamepress");
}

static void a_weight_is_the_period_however_it_is_given(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS & ~PERF_SAMPLE_PERIOD);
    add_sample(&builder, 0, WORDS(USER, 0x1110, 0x1010));
    builder.events[0].sample_period = 4000;
    assert_builds(&builder, (ReadOptions){0}, "shop;main;work 4000\n");
    builder.events[0].freq = true;
    g_autoptr(Profile) profile = read_built(&builder, (ReadOptions){0});
    assert_folded(profile, "shop;main;work 1\n");
    assert_string_equal(profile->metric.unit, UNIT_SAMPLES);
}

static void records_are_taken_in_time_order_even_across_a_round(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    end_round(&builder);
    const uint64_t start = builder.time;
    builder.time = start + 30;
    /* Enough that the reader stops after this round, and takes what it safely can. */
    for (size_t i = 0; i < 20000; i++)
        add_sample(&builder, 1, WORDS(USER, 0x1110, 0x1010));
    end_round(&builder);
    builder.time = start + 20;
    add_name(&builder, "late");
    builder.time = start + 10;
    add_sample(&builder, 2, WORDS(USER, 0x1110, 0x1010));
    end_round(&builder);
    assert_builds(&builder, (ReadOptions){0}, "late;main;work 20000\nshop;main;work 2\n");
}

static void threads_share_mappings_and_children_copy_them(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    add_task(&builder, PERF_RECORD_FORK, 7, 8);
    add_task(&builder, PERF_RECORD_FORK, 9, 9);
    add_mapping(&builder, 0x1100, "/nonexistent/libnew.so");
    add_task(&builder, PERF_RECORD_EXIT, 7, 7);
    builder.tid = 8;
    add_sample(&builder, 1, WORDS(USER, 0x1110, 0x1010));
    builder.pid = builder.tid = 9;
    add_sample(&builder, 2, WORDS(USER, 0x1110, 0x1010));
    add_name(&builder, "tool");
    add_sample(&builder, 4, WORDS(USER, 0x1110, 0x1010));
    builder.pid = builder.tid = 12;
    add_sample(&builder, 8, WORDS(USER, 0x1110));
    assert_builds(&builder, (ReadOptions){0},
                  ":12;[unknown] 8\nshop;main;[libnew.so] 1\nshop;main;work 2\ntool;main;work 4\n");
}

static void a_process_outlives_its_first_thread(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    add_task(&builder, PERF_RECORD_FORK, 7, 8);
    add_task(&builder, PERF_RECORD_EXIT, 7, 7);
    builder.tid = 8;
    for (uint32_t pid = 100; pid < 3000; pid++) {
        add_task(&builder, PERF_RECORD_FORK, pid, pid);
        add_task(&builder, PERF_RECORD_EXIT, pid, pid);
    }
    add_sample(&builder, 1, WORDS(USER, 0x1110, 0x1010));
    assert_builds(&builder, (ReadOptions){0}, "shop;main;work 1\n");
}

static void forks_cannot_use_up_memory(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    for (uint32_t i = 0; i < 4000; i++) {
        add_mapping(&builder, 0x10000 + 0x1000 * i, "//anon");
        add_task(&builder, PERF_RECORD_FORK, 100 + i, 100 + i);
    }
    g_autoptr(GString) file = file_form(&builder);
    assert_bytes_refused(span_of_string(file), (ReadOptions){0}, "limit of 3 million");
}

static void each_event_is_a_metric_whatever_its_layout(void **state)
{
    static const uint64_t layouts[][2] = {
        {USUAL_FIELDS | PERF_SAMPLE_ID | PERF_SAMPLE_CPU,
         USUAL_FIELDS | PERF_SAMPLE_ID | PERF_SAMPLE_CPU},
        {USUAL_FIELDS | PERF_SAMPLE_IDENTIFIER,
         USUAL_FIELDS | PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_auto(Builder) builder = shop(layouts[i][0]);
        add_event(&builder, "page-faults", layouts[i][1]);
        add_event(&builder, "dummy:u", layouts[i][1]);
        add_sample(&builder, 250, WORDS(USER, 0x1110, 0x1010));
        builder.event = 2;
        add_name(&builder, "till");
        builder.event = 1;
        add_sample(&builder, 3, WORDS(USER, 0x1010));
        assert_builds(&builder, (ReadOptions){0}, "shop;main;work 250\n");
        assert_builds(&builder, (ReadOptions){.metric = "page-faults"}, "till;main 3\n");
        g_autoptr(Profile) profile = read_built(&builder, (ReadOptions){0});
        assert_metrics(profile, "cpu-clock page-faults");
    }
}

static void the_cores_of_a_hybrid_cpu_add_up(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS | PERF_SAMPLE_ID);
    builder.names[0] = "cpu_core/cycles/P";
    add_event(&builder, "cpu_atom/cycles/P", USUAL_FIELDS | PERF_SAMPLE_ID);
    for (builder.event = 0; builder.event < 2; builder.event++)
        add_sample(&builder, 100 + builder.event, WORDS(USER, 0x1110, 0x1010));
    assert_builds(&builder, (ReadOptions){0}, "shop;main;work 201\n");
}

static void samples_keep_their_time_and_thread(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    add_task(&builder, PERF_RECORD_FORK, 7, 8);
    for (uint64_t i = 0; i < 4; i++, builder.tid = 8)
        add_sample(&builder, 1 << i, WORDS(USER, 0x1110, 0x1010));
    assert_builds(&builder, window(0.001, 0.003), "shop;main;work 6\n");

    g_autoptr(Profile) profile = read_built(&builder, (ReadOptions){.keeps_times = true});
    assert_folded(profile, "shop;main;work 15\n");
    const Sample *samples = (const Sample *)profile->times->samples->data;
    assert_int_equal(profile->times->samples->len, 4);
    assert_near(samples[3].seconds, 0.003, 1e-9);
    assert_string_equal(profile_symbol(profile, samples[0].thread)->name, "shop 7");
    assert_string_equal(profile_symbol(profile, samples[3].thread)->name, "shop 8");
}

static void more_stacks_than_are_held_at_once_lose_no_weight(void **state)
{
    enum { COUNT = 270000, DEPTH = 28 };
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    uint64_t chain[1 + DEPTH] = {USER};
    for (uint64_t i = 0; i < COUNT; i++) {
        for (size_t depth = 0; depth < DEPTH; depth++)
            chain[1 + depth] = 0x1010 + (i >> depth & 1);
        add_sample(&builder, 1, chain, G_N_ELEMENTS(chain));
    }
    g_autoptr(GString) folded =
        g_string_append(repeat(g_string_new("shop"), ";main", DEPTH), " 270000\n");
    for (unsigned jobs = 1; jobs <= 4; jobs += 3) {
        g_autoptr(Profile) profile =
            read_built(&builder, (ReadOptions){.jobs = jobs, .keeps_times = jobs > 1});
        assert_folded(profile, folded->str);
    }
}

/* Makes the records one zstd stream, cut into pieces of `piece_bytes`. */
static void compress(Builder *builder, uint32_t type, size_t piece_bytes)
{
    const size_t bound = ZSTD_compressBound(builder->records->len);
    g_autofree char *packed = g_malloc(bound);
    Span rest = {packed,
                 ZSTD_compress(packed, bound, builder->records->str, builder->records->len, 1)};
    g_string_truncate(builder->records, 0);
    for (; rest.length > 0; rest = span_after(rest, piece_bytes)) {
        const Span piece = span_head(rest, piece_bytes);
        g_autoptr(GString) body = g_string_new(NULL);
        if (type == RECORD_COMPRESSED_ALIGNED)
            put(body, piece.length, 8);
        span_append(body, piece);
        while (type == RECORD_COMPRESSED_ALIGNED && body->len % 8 != 0)
            g_string_append_c(body, '\0');
        put_record(builder->records, type, 0, span_of_string(body));
        end_round(builder);
    }
}

static void compressed_records_may_end_anywhere(void **state)
{
    static const uint32_t types[] = {RECORD_COMPRESSED, RECORD_COMPRESSED_ALIGNED};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(types); i++) {
        g_auto(Builder) builder = shop(USUAL_FIELDS);
        for (size_t count = 0; count < 120000; count++)
            add_sample(&builder, 1, WORDS(USER, 0x1110, 0x1010));
        compress(&builder, types[i % 2], i < 2 ? 1001 : 65000);
        assert_builds(&builder, (ReadOptions){.jobs = 2}, "shop;main;work 120000\n");
    }
}

static void what_looks_like_a_marker_in_a_process_is_an_address(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    add_sample(&builder, 1, WORDS(USER, 0x1110, KERNEL, 0x1010));
    assert_builds(&builder, (ReadOptions){0}, "shop;main;[unknown];work 1\n");
}

static void an_address_that_was_used_again_has_no_sure_name(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    write_file("perf-7.map", JIT_MAP "10f0 30 newer\n1000 80 main\nnot a line\n1300");
    add_sample(&builder, 1, WORDS(USER, 0x1110, 0x1010));
    add_sample(&builder, 2, WORDS(USER, 0x1120, 0x1010));
    assert_builds(&builder, (ReadOptions){0}, "shop;main;[perf-7.map] 1\nshop;main;work 2\n");
    assert_notes(&builder, NOTE_LIMIT, "33% of the weight has no name. Several functions had");
    assert_builds(&builder, (ReadOptions){.reads_input_only = true},
                  "shop;[perf-7.map];[perf-7.map] 3\n");

    g_auto(Builder) attached = builder_new(USUAL_FIELDS);
    attached.time = 0;
    add_mapping(&attached, 0x1000, "//anon");
    add_sample(&attached, 1, WORDS(USER, 0x1110, 0x1010));
    add_sample(&attached, 2, WORDS(USER, 0x1120, 0x1010));
    assert_builds(&attached, (ReadOptions){0}, ":7;main;newer 1\n:7;main;work 2\n");
    assert_notes(&attached, NOTE_DAMAGE, "33% of the weight is at addresses that several");
}

/* One sample in a BPF program, called from a module, called from the kernel. */
static Builder shop_in_kernel(void)
{
    Builder builder = shop(USUAL_FIELDS);
    add_mapping(&builder, TEXT, "[kernel.kallsyms]_text");
    add_mapping(&builder, MODULE, "/lib/modules/0.0.1/snd-pcm.ko.xz");
    add_kernel_symbol(&builder, BPF, "bpf_prog_1_count");
    add_sample(&builder, 1, WORDS(KERNEL, BPF + 8, MODULE + 8, TEXT + 0x108, USER, 0x1110, 0x1010));
    return builder;
}

static void the_kernel_has_modules_and_bpf_programs(void **state)
{
    g_auto(Builder) builder = shop_in_kernel();
    write_file("kallsyms",
               "ffffffff81000000 T _text\nffffffff81000100 t __alias\nffffffff81000100 T ioctl\n"
               "ffffffff81000104 d data\nffffffffc0000000 t play\t[snd_pcm]\n");
    g_autoptr(Profile) profile = read_built(&builder, (ReadOptions){0});
    assert_folded(profile, "shop;main;work;ioctl;play;bpf_prog_1_count 1\n");
    assert_string_equal(symbol_called(profile, "play")->module, "snd_pcm");
    assert_kind(profile, "ioctl", KIND_KERNEL);
    assert_kind(profile, "play", KIND_KERNEL);
    assert_kind(profile, "bpf_prog_1_count", KIND_KERNEL);
}

static void a_folder_brings_its_own_kallsyms(void **state)
{
    g_auto(Builder) builder = shop_in_kernel();
    g_autoptr(GString) file = file_form(&builder);
    assert_int_equal(g_mkdir_with_parents("recording/kcore_dir", 0700), 0);
    assert_true(g_file_set_contents("recording/data", file->str, (gssize)file->len, NULL));
    write_file("recording/kcore_dir/kallsyms",
               "ffffffff81000000 T _text\nffffffff81000100 T ioctl\n");
    assert_prints("flamepress fold --quiet --symbols . recording",
                  "shop;main;work;ioctl;[snd_pcm];bpf_prog_1_count 1\n");
}

static void symbols_of_another_boot_name_the_kernel_but_no_module(void **state)
{
    static const char *const lists[] = {
        "ffffffff92000000 T _text\nffffffff92000100 T ioctl\nffffffffc0000000 t play\t[snd_pcm]\n",
        "ffffffff81000000 T _text\nffffffff81000100 T ioctl\nffffffffc0000000 t seek\t[xfs]\n",
    };
    g_auto(Builder) builder = shop_in_kernel();
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        write_file("kallsyms", lists[i]);
        assert_builds(&builder, (ReadOptions){0},
                      "shop;main;work;ioctl;[snd_pcm];bpf_prog_1_count 1\n");
    }
}

static void symbols_of_another_kernel_name_nothing(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    add_mapping_as(&builder, PERF_RECORD_MISC_KERNEL, TEXT, 0x1230, TEXT, "[kernel.kallsyms]_text");
    add_sample(&builder, 1, WORDS(KERNEL, TEXT + 0x108));
#define OTHER_BOOT "ffffffff92000000 T _text\nffffffff92000100 T ioctl\n"
    static const char *const same[] = {
        OTHER_BOOT "ffffffff92001230 T _etext\n",
        OTHER_BOOT "ffffffff92000200 T _etext\nffffffff92001230 D _edata\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++) {
        write_file("kallsyms", same[i]);
        g_autoptr(Profile) profile = read_built(&builder, (ReadOptions){0});
        assert_folded(profile, "shop;ioctl 1\n");
        assert_int_equal(profile->input->notes->len, 0);
    }
    write_file("kallsyms", OTHER_BOOT "ffffffff92001240 T _etext\n");
    assert_builds(&builder, (ReadOptions){0}, "shop;[kernel.kallsyms] 1\n");
    assert_notes(&builder, NOTE_DAMAGE, "another build of kernel.kallsyms");
    write_file("kallsyms", OTHER_BOOT);
    assert_notes(&builder, NOTE_DAMAGE, "No build id vouches for kernel.kallsyms");
}

/* With -B each mapping comes at its first sample, under perf's own name for it, and with the mode
 * of a guest if that sample was in the kernel. */
static void mappings_are_read_as_perf_inject_rewrites_them(void **state)
{
    static const char *const kernels[] = {"[kernel.kallsyms]", "/proc/kcore",
                                          "/boot/vmlinux-0.0.1"};
    write_file("perf-7.map", JIT_MAP);
    write_file("kallsyms", "ffffffff81000000 T _text\nffffffff81000100 T ioctl\n"
                           "ffffffffc0000000 t play\t[snd_pcm]\n");
    for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++) {
        g_auto(Builder) builder = builder_new(USUAL_FIELDS);
        add_kernel_symbol(&builder, BPF, "count");
        add_mapping_as(&builder, PERF_RECORD_MISC_GUEST_USER, MODULE, 0x1000, 0, "[snd_pcm]");
        add_mapping_as(&builder, PERF_RECORD_MISC_GUEST_KERNEL, TEXT, 0x2000, 0, kernels[i]);
        add_mapping_as(&builder, PERF_RECORD_MISC_KERNEL, 0xffffffffe0000000, MAX_KERNEL_BYTES, 0,
                       "/proc/kcore");
        add_mapping_as(&builder, PERF_RECORD_MISC_GUEST_KERNEL, TEXT, 0x2000, TEXT,
                       "[guest.kernel.kallsyms]_text");
        add_mapping_as(&builder, PERF_RECORD_MISC_GUEST_USER, 0x1000, 0x1000, 0, "/tmp/perf-7.map");
        add_sample(&builder, 1,
                   WORDS(KERNEL, BPF + 8, MODULE + 8, TEXT + 0x108, USER, 0x1110, 0x1010));
        assert_builds(&builder, (ReadOptions){0}, ":7;main;work;ioctl;play;count 1\n");
    }
}

/* Of `count` addresses in `work`, which are all different if `is_recursion` is not set. */
static void add_chain(Builder *builder, size_t count, uint64_t outermost, bool is_recursion)
{
    uint64_t chain[256] = {USER};
    for (size_t i = 1; i < count; i++)
        chain[i] = 0x1101 + (is_recursion ? 0 : i);
    chain[count] = outermost;
    add_sample(builder, count, chain, count + 1);
}

static void only_the_longest_chains_can_have_been_cut(void **state)
{
    static const struct {
        size_t counts[3];
        uint64_t last_outermost;
        bool is_recursion;
        double cut;
    } cases[] = {
        {{126, 127, 127}, 0x1010, false, 254}, {{126, 127, 200}, 0x1010, true, 0},
        {{127, 200, 200}, 0x1010, false, 0},   {{127, 200, 200}, 0x1020, false, 400},
        {{127, 199, 200}, 0x1101, true, 200},  {{20, 64, 64}, 0x1020, false, 128},
        {{20, 64, 64}, 0x1010, true, 0},       {{64, 64, 65}, 0x1020, false, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Builder) builder = shop(USUAL_FIELDS);
        for (size_t at = 0; at < 3; at++)
            add_chain(&builder, cases[i].counts[at], at == 2 ? cases[i].last_outermost : 0x1010,
                      cases[i].is_recursion);
        g_autoptr(Profile) profile = read_built(&builder, (ReadOptions){0});
        g_autofree char *folded = folded_text(profile);
        assert_near(strstr(folded, NAME_TRUNCATED) ? weight_of(profile, NAME_TRUNCATED).total : 0,
                    cases[i].cut, 0);
    }
}

static void half_a_chain_is_no_fault_of_frame_pointers(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    builder.events[0].exclude_callchain_user = true;
    add_sample(&builder, 1, (const uint64_t[]){USER, 0x1110}, 0);
    g_autoptr(Profile) profile = read_built(&builder, (ReadOptions){0});
    assert_folded(profile, "shop;work 1\n");
    assert_int_equal(profile->input->notes->len, 1);
    assert_notes(&builder, NOTE_LIMIT, "leave out --kernel-callchains");

    g_auto(Builder) user = shop(USUAL_FIELDS);
    user.events[0].exclude_callchain_kernel = true;
    add_kernel_symbol(&user, BPF, "count");
    g_autoptr(GString) body =
        body_of(WORDS(BPF + 8, UINT64_C(7) << 32 | 7, user.time, 5, 3, USER, 0x1110, 0x1010));
    put_record(user.records, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL, span_of_string(body));
    assert_builds(&user, (ReadOptions){0}, "shop;main;work;count 5\n");
}

static void missing_names_come_with_their_remedy(void **state)
{
    g_auto(Builder) builder = shop_in_kernel();
    add_sample(&builder, 9, WORDS(KERNEL, TEXT + 8));
    assert_notes(&builder, NOTE_DAMAGE, "The recorded kernel's symbols are not here");
    write_file("kallsyms", "0000000000000000 T _text\n0000000000000000 T ioctl\n");
    assert_notes(&builder, NOTE_DAMAGE, "kernel.kptr_restrict");

    add_sample(&builder, 40, WORDS(USER, 0x1110, 0x1010));
    assert_notes(&builder, NOTE_LIMIT, "18% of the weight has no name. The kernel hid");
    add_mapping(&builder, 0x4000, "/nonexistent/libgone.so");
    add_sample(&builder, 10, WORDS(USER, 0x4010, 0x1010));
    assert_notes(&builder, NOTE_LIMIT, "The recorded libgone.so is not here");
    add_sample(&builder, 10, WORDS(USER, 0x1f00, 0x1010));
    assert_notes(&builder, NOTE_LIMIT, "needs a line in perf-7.map");
}

static void short_stacks_come_with_their_remedy(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    add_sample(&builder, 3, WORDS(USER, 0x1110, 0x1010));
    add_sample(&builder, 1, WORDS(USER, 0x1110));
    assert_notes(&builder, NOTE_LIMIT, "25% of the stacks have no callers");
    add_sample(&builder, 6, WORDS(USER, 0x1110, 0xdead));
    assert_notes(&builder, NOTE_DAMAGE, "-fno-omit-frame-pointer");

    g_auto(Builder) deep = shop(USUAL_FIELDS);
    deep.events[0].sample_max_stack = 2;
    add_sample(&deep, 1, WORDS(USER, 0x1110, 0x1010));
    assert_builds(&deep, (ReadOptions){0}, "shop;[truncated];main;work 1\n");
    assert_notes(&deep, NOTE_DAMAGE, "perf_event_max_stack");

    g_auto(Builder) flat = shop(USUAL_FIELDS & ~PERF_SAMPLE_CALLCHAIN);
    add_sample(&flat, 1, WORDS(USER, 0x1110));
    assert_builds(&flat, (ReadOptions){0}, "shop;work 1\n");
    assert_notes(&flat, NOTE_LIMIT, "No callers were recorded");
}

static void a_loss_that_is_reported_twice_counts_once(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    add_sample(&builder, 1, WORDS(USER, 0x1110, 0x1010));
    add_record(&builder, PERF_RECORD_LOST, 0, body_of(WORDS(FIRST_ID, 3)));
    add_record(&builder, PERF_RECORD_LOST, 0, body_of(WORDS(FIRST_ID, 4)));
    add_record(&builder, PERF_RECORD_LOST_SAMPLES, 0, body_of(WORDS(7)));
    assert_notes(&builder, NOTE_DAMAGE, "lost 7 samples");
}

static void a_cut_recording_gives_what_it_has_and_says_so(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    for (size_t i = 0; i < 3; i++)
        add_sample(&builder, 1, WORDS(USER, 0x1110, 0x1010));
    g_autoptr(GString) file = file_form(&builder);
    const Span whole = span_of_string(file);
    const ReadOptions options = with_scratch((ReadOptions){0});
    for (size_t length = 8; length < whole.length; length++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Profile) profile = profile_of_input(
            read_input_from_memory(span_head(whole, length), "input", &options, &error));
        assert_true(profile ? find_note(profile, NOTE_DAMAGE, "cut off") != NULL
                            : strstr(error->message, "cut off") != NULL);
    }
    const Span cut = span_head(whole, word_at(whole, 5) + word_at(whole, 6) - 1);
    memset(file->str + 6 * sizeof(uint64_t), 0, sizeof(uint64_t));
    g_autoptr(Profile) unfinished = read_bytes(cut, options);
    assert_folded(unfinished, "shop;main;work 2\n");
    assert_string_equal(unfinished->metric.name, "cpu-clock");
    assert_non_null(find_note(unfinished, NOTE_DAMAGE, "unfinished"));
}

static void a_recording_with_no_samples_says_so(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    g_autoptr(GString) file = pipe_form(&builder);
    assert_bytes_refused(span_of_string(file), (ReadOptions){0}, "has no samples");
    assert_bytes_refused(span_head(span_of_string(file), 16), (ReadOptions){0}, "has no samples");
    assert_bytes_refused(span_head(span_of_string(file), 20), (ReadOptions){0}, "cut off");
}

static void damaged_records_are_counted(void **state)
{
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    add_sample(&builder, 1, WORDS(USER, 0x1110, 0x1010));
    add_record(&builder, PERF_RECORD_SAMPLE, 0, body_of(WORDS(0x1110, 7, 1, 1, UINT64_MAX / 4)));
    add_record(&builder, PERF_RECORD_MMAP2, 0, body_of(WORDS(7)));
    assert_notes(&builder, NOTE_DAMAGE, "Damaged records are left out: 2.");
    put(builder.records, 0, 8);
    add_sample(&builder, 1, WORDS(USER, 0x1110, 0x1010));
    assert_notes(&builder, NOTE_DAMAGE, "later samples are missing");
}

static void any_changed_byte_gives_a_profile_or_an_error(void **state)
{
    g_auto(Builder) builder = shop_in_kernel();
    add_task(&builder, PERF_RECORD_FORK, 9, 9);
    for (size_t form = 0; form < 3; form++) {
        if (form == 2)
            compress(&builder, RECORD_COMPRESSED, 100);
        g_autoptr(GString) file = form == 1 ? pipe_form(&builder) : file_form(&builder);
        for (size_t i = 0; i < 2 * file->len; i++) {
            const char old = file->str[i / 2];
            file->str[i / 2] = (char)(i % 2 ? ~old : old ^ 8);
            g_autoptr(GError) error = NULL;
            g_autoptr(Profile) profile = profile_of_input(read_input_from_memory(
                span_of_string(file), "input",
                &(ReadOptions){.format = "perf-data", .reads_input_only = true, .jobs = 1},
                &error));
            assert_true(profile ? profile->samples == 1 : error != NULL);
            file->str[i / 2] = old;
        }
    }
}

static void the_block_that_perf_does_not_flush_is_no_damage(void **state)
{
    enum { FULL_BYTES = UINT16_MAX - sizeof(struct perf_event_header) };
    g_auto(Builder) builder = shop(USUAL_FIELDS);
    for (size_t count = 0; count < 120000; count++)
        add_sample(&builder, 1, WORDS(USER, 0x1110, 0x1010));
    compress(&builder, RECORD_COMPRESSED, FULL_BYTES);
    const size_t round_bytes = UINT16_MAX + sizeof(struct perf_event_header);
    g_string_truncate(builder.records, builder.records->len / round_bytes * round_bytes);
    assert_notes(&builder, NOTE_LIMIT, "perf's compression lost the last samples");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(samples_become_stacks_under_their_command),
        scratch_test(a_weight_is_the_period_however_it_is_given),
        scratch_test(records_are_taken_in_time_order_even_across_a_round),
        scratch_test(threads_share_mappings_and_children_copy_them),
        scratch_test(a_process_outlives_its_first_thread),
        scratch_test(forks_cannot_use_up_memory),
        scratch_test(each_event_is_a_metric_whatever_its_layout),
        scratch_test(the_cores_of_a_hybrid_cpu_add_up),
        scratch_test(samples_keep_their_time_and_thread),
        scratch_test(more_stacks_than_are_held_at_once_lose_no_weight),
        scratch_test(compressed_records_may_end_anywhere),
        scratch_test(what_looks_like_a_marker_in_a_process_is_an_address),
        scratch_test(an_address_that_was_used_again_has_no_sure_name),
        scratch_test(symbols_of_another_kernel_name_nothing),
        scratch_test(mappings_are_read_as_perf_inject_rewrites_them),
        scratch_test(only_the_longest_chains_can_have_been_cut),
        scratch_test(half_a_chain_is_no_fault_of_frame_pointers),
        scratch_test(the_kernel_has_modules_and_bpf_programs),
        scratch_test(a_folder_brings_its_own_kallsyms),
        scratch_test(symbols_of_another_boot_name_the_kernel_but_no_module),
        scratch_test(missing_names_come_with_their_remedy),
        scratch_test(short_stacks_come_with_their_remedy),
        scratch_test(a_loss_that_is_reported_twice_counts_once),
        scratch_test(a_cut_recording_gives_what_it_has_and_says_so),
        scratch_test(a_recording_with_no_samples_says_so),
        scratch_test(damaged_records_are_counted),
        scratch_test(any_changed_byte_gives_a_profile_or_an_error),
        scratch_test(the_block_that_perf_does_not_flush_is_no_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
