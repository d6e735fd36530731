#include "analysis/names/short_names.h"
#include "layout/common/paragraph.h"
#include "tests/scenes.h"

static void assert_forms(const char *name, const char *expected)
{
    g_autoptr(GPtrArray) forms = short_names(name);
    g_ptr_array_add(forms, NULL);
    g_autofree char *joined = g_strjoinv(" | ", (char **)forms->pdata + 1);
    assert_string_equal(joined, expected);
}

static void names_shorten_in_order(void **state)
{
    assert_forms("db::Map<int, long>::find(int const&) const [clone .cold]",
                 "db::Map<int, long>::find(int const&) const | db::Map<int, long>::find | "
                 "db::Map::find | Map::find | find");
    assert_forms("std::operator>><char, Traits>", "std::operator>>");
    assert_forms("std::operator<< <Traits>", "std::operator<<");
    assert_forms("Key::operator<(Key const&)", "Key::operator<");
    assert_forms("tcp_ack.isra.0", "tcp_ack");
    assert_forms("__GI___libc_write", "__libc_write");
    assert_forms(
        "<app::Queue<T> as core::ops::Drop>::drop::h0123456789abcdef",
        "<app::Queue<T> as core::ops::Drop>::drop | app::Queue::drop | Queue::drop | drop");
    assert_forms("example.org/shop/cart.(*Cart).Add", "cart.(*Cart).Add | (*Cart).Add | Add");
    assert_forms("java/util/HashMap.resize",
                 "java.util.HashMap.resize | util.HashMap.resize | HashMap.resize | resize");
    assert_forms("total (shop/cart.py:12)", "total (cart.py:12) | total");
}

static void jvm_descriptors_and_rust_impls_go_whole(void **state)
{
    assert_forms("Lapp/net/Link;.read(I[B)V",
                 "app.net.Link.read(I[B)V | app.net.Link.read | net.Link.read | Link.read | read");
    assert_forms("Lapp/Link;::open(Lapp/Host;)Lapp/Po",
                 "app.Link.open(Lapp/Host;)Lapp/Po | app.Link.open | Link.open | open");
    assert_forms("app/Link:.read", "app.Link.read | Link.read | read");
    assert_forms("core::cmp::<impl core::cmp::Ord for usize>::max", "usize::max | max");
    assert_forms("core::num::<impl u64>::wrapping_add", "u64::wrapping_add | wrapping_add");
    assert_forms("ptr::drop::<app::Row>::{closure#0}",
                 "ptr::drop::{closure#0} | drop::{closure#0}");
    assert_forms("<[(app::Row, u8)]>::sort", "[(app::Row, u8)]::sort | sort");
    assert_forms("app.Link::<init>", "Link::<init>");
    assert_forms("<dyn ops::Fn<()> + marker::Sync as ops::FnOnce<()>>::call",
                 "dyn ops::Fn::call | ops::Fn::call | Fn::call | call");
}

static void a_heading_breaks_between_its_parts(void **state)
{
    const Style style = fixed_style("screen", THEMES[0]);
    g_autoptr(GPtrArray) lines =
        paragraph_wrap(&style, (Pen){0}, "cpu-clock · 12 samples · change in share", 32 * 4.5, 3);
    assert_string_equal(lines->pdata[0], "cpu-clock · 12 samples");
    assert_string_equal(lines->pdata[1], "change in share");
}

static void a_name_never_shrinks_to_an_operator_or_closure(void **state)
{
    assert_forms("app::Less::operator()", "Less::operator()");
    assert_forms("app::Log::operator<<(int)", "app::Log::operator<< | Log::operator<<");
    /* template_name() sees every name of a profile, however long. */
    g_autofree char *brackets = g_strnfill(1000000, '<');
    assert_null(template_name(brackets));
    assert_forms("app::run::{{closure}}", "run::{{closure}}");
}

static const char *label_in(Labeler *labeler, const char *name, double characters)
{
    const Symbol symbol = {name, (uint32_t)strlen(name), .kind = KIND_PROGRAM};
    return label_symbol(labeler, &symbol, FACE_REGULAR, characters * 4.5);
}

static void names_are_shown_as_people_write_them(void **state)
{
    static const char *const cases[][2] = {
        {"Lio/netty/Foo;.read", "io.netty.Foo.read"},
        {"java/util/Map$Entry.<init>(I)V", "java.util.Map$Entry.<init>"},
        {"app/Cart$$Lambda$9+0x7f10.1582071873.apply", "app.Cart$$Lambda.apply"},
        {"{method 'match' of 're.Pattern' objects}", "re.Pattern.match"},
        {"<built-in method posix.stat>", "posix.stat"},
        {"<module>", "<module>"},
        {"qsort@@GLIBC_2.2.5", "qsort"},
        {"__GI___libc_write@@GLIBC_2.2.5", "__libc_write"},
        {"mysqld`do_command", "do_command"},
        {"libc.so.1`do_command", "libc.so.1`do_command"}, /* the short form is taken */
        {"mysqld`0x4f10", "mysqld`0x4f10"},
        {"net/http.Get", "net/http.Get"},
        {"lib/Cart.js:12", "lib/Cart.js:12"},
    };
    const Style style = fixed_style("screen", THEMES[0]);
    g_autoptr(Labeler) labeler = labeler_new(&style);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(label_in(labeler, cases[i][0], 80), cases[i][1]);
}

static void assert_label(Labeler *labeler, Symbol symbol, double characters, unsigned max_lines,
                         const char *expected)
{
    const Label label = label_wrapped(labeler, &symbol, FACE_REGULAR, characters * 4.5, max_lines);
    assert_string_equal(label.text ? label.text : "(none)", expected);
    assert_true(label.width <= characters * 4.5 && label.line_count <= max_lines);
}

static void names_wrap_at_words_before_they_are_cut(void **state)
{
    const Style style = fixed_style("screen", THEMES[0]);
    g_autoptr(Labeler) labeler = labeler_new(&style);
    assert_label(labeler, (Symbol){.name = "__smp_call_function"}, 11, 3, "__smp_call_\nfunction");
    assert_label(labeler, (Symbol){.name = "app.Cart.addLineItem"}, 8, 3, "addLine\nItem");
    assert_label(labeler, (Symbol){.name = "app.HashMap.get"}, 8, 3, "HashMap.\nget");
    assert_label(labeler, (Symbol){.name = "decompress"}, 6, 2, "decomp\nress");
    assert_label(labeler, (Symbol){.name = "abcdefghijklmnopqrstuvwxyz"}, 8, 2,
                 "abcdefg…\nstuvwxyz");
    assert_null(
        label_whole(labeler, &(Symbol){.name = "decompress"}, FACE_REGULAR, 6 * 4.5, 3).text);
}

static void functions_of_one_name_show_their_qualifiers(void **state)
{
    const Style style = fixed_style("screen", THEMES[0]);
    g_autoptr(Labeler) labeler = labeler_new(&style);
    const Symbol first = {.name = "init", .qualifier = "liba.so"};
    const Symbol second = {.name = "init", .qualifier = "libb.so"};
    assert_label(labeler, first, 40, 1, "init (liba.so)");
    assert_label(labeler, second, 10, 2, "init\n(libb.so)");
    assert_label(labeler, first, 6, 3, "init");
    assert_label(labeler, second, 5, 1, "(none)");
}

static void the_middle_goes_last_and_spares_whole_words(void **state)
{
    const Style style = fixed_style("screen", THEMES[0]);
    g_autoptr(Labeler) labeler = labeler_new(&style);
    assert_string_equal(label_in(labeler, "store::compress_block", 21), "store::compress_block");
    assert_string_equal(label_in(labeler, "store::compress_block", 20), "compress_block");
    assert_string_equal(label_in(labeler, "store::compress_block", 8), "co…block");
    assert_string_equal(label_in(labeler, "abcdefghijklmnop", 7), "abc…nop");
    assert_null(label_in(labeler, "abcdefghijklmnop", 6));
    assert_string_equal(label_in(labeler, "walk (tree.py:12)", 9), "walk (tr…");
    assert_string_equal(label_in(labeler, "read", 4), "read");
}

static void different_functions_get_different_labels(void **state)
{
    static const char *const names[] = {
        "net::Reader::process",    "disk::Reader::process", "handle_read_request_now",
        "handle_send_request_now", "sort<int>(int*)",       "sort<long>(long*)",
    };
    const Style style = fixed_style("screen", THEMES[0]);
    for (int width = 6; width < 24; width++) {
        g_autoptr(Labeler) labeler = labeler_new(&style);
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            const char *label = label_in(labeler, names[i], width);
            assert_true(label || width < 12);
            assert_true(!label || g_utf8_strlen(label, -1) <= width);
            assert_true(!label || g_hash_table_add(seen, (gpointer)label));
        }
    }
}

static void instances_of_a_template_keep_what_tells_them_apart(void **state)
{
    static const struct {
        const char *name;
        int characters;
        const char *label;
    } cases[] = {
        {"core::ptr::drop<alloc::vec::Vec<app::Row>>", 30, "core::ptr::drop<Vec<Row>>"},
        {"core::ptr::drop<alloc::string::String>", 20, "drop<String>"},
        {"core::ptr::drop<std::HashMap<u64,app::Row>>", 20, "drop<HashMap…>"},
        {"core::ptr::drop<(app::Row,u64)>", 14, "drop<(Row…)>"},
        {"std::vector<int, std::allocator<int> >::clear()", 20, "vector<int…>::clear"},
        {"std::vector<Row, std::allocator<Row> >::clear()", 20, "vector<Row…>::clear"},
        {"<alloc::Vec<app::Row> as core::Drop>::drop", 20, "Vec<Row>::drop"},
        {"<alloc::Vec<u8> as core::Drop>::drop", 20, "alloc::Vec<u8>::drop"},
        {"std::deque<Row, std::allocator<Row> >::clear()", 20, "std::deque::clear"},
    };
    g_autoptr(GString) stacks = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_string_append_printf(stacks, "main;%s 1\n", cases[i].name);
    const Style style = fixed_style("screen", THEMES[0]);
    g_autoptr(Profile) profile = read_text(stacks->str);
    g_autoptr(Labeler) labeler = labeler_new(&style);
    labeler_protect(labeler, profile->symbols);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(label_in(labeler, cases[i].name, cases[i].characters), cases[i].label);
}

static void a_label_is_never_the_whole_name_of_another(void **state)
{
    const Style style = fixed_style("screen", THEMES[0]);
    g_autoptr(Profile) profile = read_text("main;compress 1\nmain;archive::compress 1\n");
    g_autoptr(Labeler) labeler = labeler_new(&style);
    labeler_protect(labeler, profile->symbols);
    assert_string_not_equal(label_in(labeler, "archive::compress", 12), "compress");
}

static void assert_wraps(const char *text, double characters, size_t most_lines,
                         const char *expected)
{
    const Style style = fixed_style("screen", THEMES[0]);
    g_autoptr(GPtrArray) lines =
        paragraph_wrap(&style, (Pen){0}, text, characters * 4.5, most_lines);
    g_ptr_array_add(lines, NULL);
    g_autofree char *joined = g_strjoinv("|", (char **)lines->pdata);
    assert_string_equal(joined, expected);
}

static void paragraphs_break_at_spaces_then_punctuation(void **state)
{
    assert_wraps("one two three four", 9, 9, "one two|three|four");
    assert_wraps("store::compress_block", 12, 9, "store::|compress_|block");
    assert_wraps("ääääää", 4, 9, "ääää|ää");
    assert_wraps("one two three four", 9, 1, "one two …");
}

static void a_last_clause_moves_down_whole_if_that_costs_no_line(void **state)
{
    assert_wraps("It is cut. All under 0.5%.", 22, 9, "It is cut.|All under 0.5%.");
    assert_wraps("b against a: 9% more time", 22, 9, "b against a:|9% more time");
    assert_wraps("It is cut. All under a half is gone.", 22, 9,
                 "It is cut. All under a|half is gone.");
    assert_wraps("a: all under a half is cut", 24, 9, "a: all under a half is|cut");
    assert_wraps("It is cut. It is thin.", 22, 9, "It is cut. It is thin.");
}

static void leading_underscores_stay_with_their_word(void **state)
{
    const Style style = fixed_style("screen", THEMES[0]);
    g_autofree char *lines = wrap_name(&style, "std::__introsort_loop",
                                       (LineLimits){FACE_REGULAR, 12 * 4.5, 3, BREAK_AT_WORD});
    assert_string_equal(lines, "std::\n__introsort_\nloop");
}

static void a_number_stays_with_its_unit(void **state)
{
    assert_wraps("the whole run took 1.03 s", 24, 9, "the whole run took|1.03 s");
    assert_wraps("the run after it (1.03 µs)", 24, 9, "the run after it|(1.03 µs)");
    assert_wraps("the run took 24.8 G cycles", 24, 9, "the run took|24.8 G cycles");
    assert_wraps("the run took 848 ± 63 ms", 22, 9, "the run took|848 ± 63 ms");
    assert_wraps("cpu · 2,357 samples", 16, 9, "cpu|2,357 samples");
    assert_wraps("2,357 samples", 9, 9, "2,357|samples");
    assert_wraps("it shows only 12 of 50", 17, 9, "it shows only 12|of 50");
    assert_wraps("it shows the p99 latency", 17, 9, "it shows the p99|latency");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_shorten_in_order),
        cmocka_unit_test(jvm_descriptors_and_rust_impls_go_whole),
        cmocka_unit_test(a_heading_breaks_between_its_parts),
        cmocka_unit_test(a_name_never_shrinks_to_an_operator_or_closure),
        cmocka_unit_test(names_are_shown_as_people_write_them),
        cmocka_unit_test(names_wrap_at_words_before_they_are_cut),
        cmocka_unit_test(functions_of_one_name_show_their_qualifiers),
        cmocka_unit_test(the_middle_goes_last_and_spares_whole_words),
        cmocka_unit_test(different_functions_get_different_labels),
        cmocka_unit_test(instances_of_a_template_keep_what_tells_them_apart),
        cmocka_unit_test(a_label_is_never_the_whole_name_of_another),
        cmocka_unit_test(paragraphs_break_at_spaces_then_punctuation),
        cmocka_unit_test(a_last_clause_moves_down_whole_if_that_costs_no_line),
        cmocka_unit_test(leading_underscores_stay_with_their_word),
        cmocka_unit_test(a_number_stays_with_its_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
