#include "parsers/perf/report/level_mark.h"
#include "parsers/perf/report/line_breaks.h"
#include "parsers/perf/report/tokens.h"
#include "tests/support.h"

/* Of Token. */
static GArray *tokens_of(const char *text)
{
    GArray *tokens = g_array_new(false, false, sizeof(Token));
    Span rest = span_of(text);
    Lexer lexer = lexer_start(rest);
    for (Span line; take_line(&rest, &line);) {
        Token token;
        for (lexer_set_line(&lexer, line); lexer_next(&lexer, &token);)
            g_array_append_val(tokens, token);
    }
    return tokens;
}

/* `expected` has a line for each token but gaps: its kind, any value, and its text. */
static void assert_tokens(const char *text, const char *expected)
{
    static const char *const kinds[] = {
        [TOKEN_COMMENT] = "comment", [TOKEN_ROW] = "row",     [TOKEN_TRUNK] = "trunk",
        [TOKEN_BRANCH] = "branch",   [TOKEN_ENTRY] = "entry", [TOKEN_TEXT] = "text",
    };
    g_autoptr(GString) got = g_string_new(NULL);
    g_autoptr(GArray) tokens = tokens_of(text);
    for (guint i = 0; i < tokens->len; i++) {
        const Token token = g_array_index(tokens, Token, i);
        if (token.kind == TOKEN_GAP)
            continue;
        g_string_append(got, kinds[token.kind]);
        if (token.kind == TOKEN_BRANCH || token.kind == TOKEN_ENTRY)
            g_string_append_printf(got, " %g%s", token.value, token.is_count ? "" : "%");
        g_string_append_printf(got, " <%.*s>\n", SPAN_ARGS(token.text));
    }
    assert_string_equal(got->str, expected);
}

static Token first_token(const char *text)
{
    g_autoptr(GArray) tokens = tokens_of(text);
    assert_true(tokens->len > 0);
    return g_array_index(tokens, Token, 0);
}

static void each_line_is_a_token(void **state)
{
    assert_tokens("# Samples: 4\n  75.00%  dd  [k] read\n      |\n      ---read\n         main\n"
                  "         |--50.00%-- old\n          --25--new\n",
                  "comment <Samples: 4>\nrow <75.00%  dd  [k] read>\ntrunk <read>\ntext <main>\n"
                  "branch 50% <old>\nbranch 25 <new>\n");
}

static void lists_have_entries(void **state)
{
    assert_tokens("  9.00%  [.] f\n   6.00%\n      f\n3.00% a;b c\n12 a;f\n",
                  "row <9.00%  [.] f>\nentry 6% <>\ntext <f>\nentry 3% <a;b c>\nentry 12 <a;f>\n");
}

static void a_branch_knows_its_place(void **state)
{
    const Token token = first_token("  |   |   |\n\t|   |   |--1,50%--f\n");
    assert_near(token.value, 1.5, 0);
    assert_true(token.has_sibling);
    assert_int_equal(token.bars, 2);
    assert_int_equal(token.bars_above, 3);
    assert_int_equal(token.column, 17);
    assert_false(first_token("  |    --1.50%--f\n").has_sibling);
}

static void the_browser_adds_signs_and_a_scroll_bar(void **state)
{
    assert_tokens("-   9.00%  [.] f    ◆\n   + 6.00% g    ▒\n",
                  "row <9.00%  [.] f>\nentry 6% <g>\n");
    assert_int_equal(first_token("+   9.00%  [.] f\n").sign, '+');
}

static void collapsed_text_gives_the_same_tokens(void **state)
{
    assert_tokens(
        "# a b # 9.00% my app [.] f | ---f g | |--6.00%--h i | --3.00%-- j 1.00% x [k] y",
        "comment <a b>\ncomment <>\nrow <9.00% my app [.] f>\ntrunk <f>\ntext <g>\nbranch 6% <h>\n"
        "text <i>\nbranch 3% <j>\nrow <1.00% x [k] y>\n");
    assert_false(text_is_collapsed(SPAN("9.00%  [.] from  [k] to\n")));
}

static void collapsed_names_keep_their_spaces(void **state)
{
    static const char *const names[] = {
        "plain",         "std::map<int, std::pair<int, long> >::find(int const&) const",
        "operator new",  "std::operator<< <char>",
        "a::operator->", "non-virtual thunk to a::f",
        "f (inlined)",   "JS:*fib /app/a.js:2:13",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *text = g_strconcat(names[i], " next", NULL);
        assert_int_equal(leading_name(span_of(text)).length, strlen(names[i]));
    }
}

static void a_level_mark_is_no_subscript(void **state)
{
    const char *row = "1.00% a[k] b [.] f";
    assert_ptr_equal(find_level_mark(span_of(row)), strstr(row, "[.]"));
    assert_null(find_level_mark(SPAN("[kernel] [x] f")));
}

static void wrapped_lines_are_found(void **state)
{
    assert_int_equal(find_wrapped_line(SPAN("#\n 9.00%  dd  [k]\nread\n\n")), 2);
    assert_int_equal(find_wrapped_line(SPAN(" 9.00%  dd\n[k] read\n\n")), 2);
    assert_int_equal(find_wrapped_line(SPAN("            |\n--5.00%--f\n\n")), 2);
    assert_int_equal(find_wrapped_line(SPAN("0 # # Samples: 5K of\nevent 'cycles'\n")), 1);
    assert_int_equal(find_wrapped_line(SPAN("9.00% [k] f\n|\n--5.00%--f\n\n")), 0);
    assert_int_equal(find_wrapped_line(SPAN(" 9.00%  dd  [k] f\n 1.00%  dd  [k]")), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_line_is_a_token),
        cmocka_unit_test(lists_have_entries),
        cmocka_unit_test(a_branch_knows_its_place),
        cmocka_unit_test(the_browser_adds_signs_and_a_scroll_bar),
        cmocka_unit_test(collapsed_text_gives_the_same_tokens),
        cmocka_unit_test(collapsed_names_keep_their_spaces),
        cmocka_unit_test(a_level_mark_is_no_subscript),
        cmocka_unit_test(wrapped_lines_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
