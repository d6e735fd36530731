/* The table of columns. Every character is 4.5 points wide. */
#include "layout/common/columns.h"
#include "tests/scenes.h"

static Column *add_filled(Columns *columns, Column column, const char *first, const char *second)
{
    Column *added = columns_add(columns, column);
    columns_add_cell(columns, added, first, 0, FACE_REGULAR);
    columns_add_cell(columns, added, second, 0, FACE_REGULAR);
    return added;
}

static void a_column_fits_its_cells_and_head_and_an_empty_one_goes(void **state)
{
    const Style style = fixed_style("screen", THEMES[0]);
    g_autoptr(Columns) columns = columns_new(&style, 10);
    const Column *cells = add_filled(columns, (Column){.head = "a"}, "1", "1234");
    const Column *empty = add_filled(columns, (Column){.head = "none"}, "", "");
    const Column *head = add_filled(columns, (Column){.head = "longer"}, "1", "");
    Scale scale = {0, 1, UNIT_SAMPLES, .is_whole = true};
    columns_add(columns, (Column){.width = 5, .stretches = true, .scale = &scale, .inset = 2});
    assert_near(columns_place(columns, 100), 100, 1e-9);
    assert_near(cells->width, 18, 1e-9);
    assert_false(column_is_shown(empty));
    assert_near(head->left, 28, 1e-9);
    assert_near(scale_position(&scale, 0), 67, 1e-9);
    assert_near(scale_position(&scale, 1), 98, 1e-9);
}

static void columns_go_by_priority_and_only_as_needed(void **state)
{
    const Style style = fixed_style("screen", THEMES[0]);
    g_autoptr(Columns) columns = columns_new(&style, 10);
    const Column *high = columns_add(columns, (Column){.priority = PRIORITY_HIGH, .width = 40});
    const Column *low = columns_add(columns, (Column){.priority = PRIORITY_LOW, .width = 40});
    const Column *medium = columns_add(columns, (Column){.priority = PRIORITY_MEDIUM, .width = 40});
    columns_drop(columns, PRIORITY_ESSENTIAL, 90);
    assert_true(column_is_shown(high) && column_is_shown(medium) && !column_is_shown(low));
    columns_drop(columns, PRIORITY_MEDIUM, 1);
    assert_true(column_is_shown(high) && !column_is_shown(medium));
}

static void a_wrapped_cell_keeps_all_its_text(void **state)
{
    const Style style = fixed_style("screen", THEMES[0]);
    g_autoptr(Columns) columns = columns_new(&style, 10);
    add_filled(columns, (Column){.kind = COLUMN_WRAPPED, .stretches = true}, "one two three",
               "four");
    add_filled(columns, (Column){.head = "n"}, "1", "2");
    columns_place(columns, 50);
    assert_int_equal(columns_line_count(columns, 0, 9), 2);
    assert_int_equal(columns_line_count(columns, 1, 9), 1);
    columns_add_row(columns, 2 * style.line);
    g_autoptr(Scene) scene = scene_new("", 50, 50, THEMES[0]->background);
    columns_draw_row(columns, scene_add_page(scene), 0, style.line / 2);
    assert_sound_scene(scene, style.font_size);
    g_autofree char *text = scene_text(scene);
    assert_contains(text, "one two three 1");
}

static void pages_take_what_fits_and_leave_no_row_alone(void **state)
{
    const Style style = fixed_style("screen", THEMES[0]);
    g_autoptr(Columns) columns = columns_new(&style, 10);
    for (int i = 0; i < 11; i++)
        columns_add_row(columns, i == 1 ? 20 : 10);
    assert_int_equal(columns_page_end(columns, 0, 55), 4);
    assert_int_equal(columns_page_end(columns, 1, 5), 2);
    assert_int_equal(columns_page_end(columns, 4, 60), 8);
    assert_int_equal(columns_page_end(columns, 4, 70), 11);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_column_fits_its_cells_and_head_and_an_empty_one_goes),
        cmocka_unit_test(columns_go_by_priority_and_only_as_needed),
        cmocka_unit_test(a_wrapped_cell_keeps_all_its_text),
        cmocka_unit_test(pages_take_what_fits_and_leave_no_row_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
