#include "parsers/common/demangle.h"
#include "tests/support.h"

static void assert_demangles(const char *mangled, const char *readable)
{
    g_autofree char *got = demangle(span_of(mangled));
    assert_string_equal(got ? got : "(left alone)", readable ? readable : "(left alone)");
}

static void cxx_names_keep_their_arguments(void **state)
{
    assert_demangles("_ZNK5store5Index4findEi", "store::Index::find(int) const");
    assert_demangles("_Z4workv.cold", "work() [clone .cold]");
    assert_demangles("__Z4worki", "work(int)");
    assert_demangles("_Znwm@plt", "operator new(unsigned long)@plt");
    assert_demangles("libshop.so`_Z4worki", "libshop.so`work(int)");
    assert_demangles("_Z1fIJiEEv1ADpT_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_",
                     "void f<int>(A, int, A, A, A, A, A, A, A, A, A, A, A)");
}

static void parameters_can_be_left_out(void **state)
{
    g_autofree char *name = demangle_without_parameters(SPAN("_ZN4work4treeIiEEvT_d"));
    assert_string_equal(name, "work::tree<int>");
}

static void rust_names_lose_their_hashes(void **state)
{
    assert_demangles("_ZN4shop4cart5price17h0123456789abcdefE", "shop::cart::price");
    assert_demangles("_ZN4shop4main28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE.llvm.42",
                     "shop::main::{{closure}}");
    assert_demangles("_RNvNtCs1a2b3c_4shop4cart5price", "shop::cart::price");
    assert_demangles("_RINvCs1a2b3c_4shop3sumlEB2_", "shop::sum::<i32>");
    assert_demangles("_RNvCs1FGb3c_4shop12PDFGenerator", "shop::PDFGenerator");
}

static void half_demangled_rust_names_are_finished(void **state)
{
    assert_demangles("_$LT$a..b$GT$::f::h0123456789abcdef", "<a::b>::f");
    assert_demangles("shop::cart::price::h5f3a9c0e71b2d486", "shop::cart::price");
    assert_demangles("shop`shop::main::_$u7b$$u7b$closure$u7d$$u7d$",
                     "shop`shop::main::{{closure}}");
    assert_demangles("_$LT$$RF$T$u20$as$u20$core..fmt..Debug$GT$::fmt",
                     "<&T as core::fmt::Debug>::fmt");
    assert_demangles("<shop::Cart as Drop>::drop::h5f3a9c0e71b2d486", "<shop::Cart as Drop>::drop");
    assert_demangles("shop::pay::h5f3a9c0e71b2d486 (.llvm.42)", "shop::pay");
    assert_demangles("shop::Cart$Item::handle", NULL);
    assert_demangles("shop::hash_of_the_items", NULL);
}

static void other_names_are_left_alone(void **state)
{
    static const char *const names[] = {"", "main", "_Z", "_R", "_Run", "_Zero", "_ZN4shop", "`"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_demangles(names[i], NULL);
}

static void any_format_is_demangled(void **state)
{
    assert_reads_as("main;_Z4worki+0x1c 2\nmain;work(int) 3\n", "folded", "main;work(int) 5\n");
}

/* A<A<…>, A<…>>, 36 deep, in which each second argument refers back to the first. */
static char *doubling_type_after(const char *start)
{
    GString *name =
        g_string_append(repeat(g_string_append(g_string_new(start), "1AI"), "S_I", 36), "iiE");
    for (const char *digit = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *digit; digit++)
        g_string_append_printf(name, "S%c_E", *digit);
    return g_string_free(name, false);
}

static void bombs_stay_mangled(void **state)
{
    g_autofree char *printed = doubling_type_after("_Z1f");
    g_autofree char *searched = doubling_type_after("_Z1fDp");
    g_autoptr(GString) deep = g_string_append(repeat(g_string_new("_Z1f"), "P", 8000), "i");
    assert_demangles(printed, NULL);
    assert_demangles(searched, NULL);
    assert_demangles(deep->str, NULL);
    assert_demangles("_RINvC1a1gFGZZZZZZZZZZ_EuE", NULL);
    assert_demangles("_RNvC1a1fINvC1a1gFGZZZZZZZZZZ_EuE", NULL);
    assert_demangles("_RNvB_1a", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cxx_names_keep_their_arguments),
        cmocka_unit_test(parameters_can_be_left_out),
        cmocka_unit_test(rust_names_lose_their_hashes),
        cmocka_unit_test(half_demangled_rust_names_are_finished),
        cmocka_unit_test(other_names_are_left_alone),
        cmocka_unit_test(any_format_is_demangled),
        cmocka_unit_test(bombs_stay_mangled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
