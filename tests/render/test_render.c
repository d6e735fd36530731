/* Real files: each output is read back by a program or a library that did not write it. */
#include "fonts/fallback.h"
#include "render/svg_picture.h"
#include "tests/scenes.h"

#include <glib/gstdio.h>
#include <png.h>

/* At the size of a column, one of these wraps and one stands upright. */
#define STACKS                                                                                     \
    "main;file_read<a&b> 50\nmain;größe 21\nmain;read_next_record 14\nmain;decompression;z "     \
    "8\nmain;λ→x 7\n"

typedef const char *Renderer(const Scene *, Fonts *, const RenderOptions *, GString *);

typedef struct {
    Fonts *fonts;
    Profile *profile;
    Scene *scene;
    char *folder;
} Fixture;

static Scene *flame_of(Fonts *fonts, const Profile *profile)
{
    const Style style = style_new(*size_named("column"), THEMES[0], fonts_measurer(fonts));
    return layout_checked((Figure){&style, &flame_chart, .input = {&profile, 1, NULL}});
}

static int set_up(void **state)
{
    static Fixture fixture;
    fixture = (Fixture){fonts_new(NULL), read_text(STACKS), NULL, g_dir_make_tmp(NULL, NULL)};
    fixture.scene = flame_of(fixture.fonts, fixture.profile);
    *state = &fixture;
    return g_chdir(fixture.folder);
}

static int tear_down(void **state)
{
    Fixture *fixture = *state;
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));)
        g_remove(name);
    g_rmdir(fixture->folder);
    g_free(fixture->folder);
    scene_free(fixture->scene);
    profile_free(fixture->profile);
    fonts_free(fixture->fonts);
    return 0;
}

static char *save(const Fixture *fixture, Renderer *render, RenderOptions options, const char *path)
{
    GString *bytes = g_string_new(NULL);
    assert_null(render(fixture->scene, fixture->fonts, &options, bytes));
    assert_true(g_file_set_contents(path, bytes->str, (gssize)bytes->len, NULL));
    return g_string_free(bytes, false);
}

static char *output_of(const char *command)
{
    char *output = NULL;
    int status = -1;
    assert_true(g_spawn_command_line_sync(command, &output, NULL, &status, NULL));
    assert_int_equal(status, 0);
    return output;
}

static uint8_t *read_png(const char *path, png_image *image)
{
    *image = (png_image){.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(image, path));
    image->format = PNG_FORMAT_RGB;
    uint8_t *pixels = g_malloc0(PNG_IMAGE_SIZE(*image));
    assert_true(png_image_finish_read(image, NULL, pixels, 0, NULL));
    return pixels;
}

static void png_has_each_rectangle_in_its_colour(void **state)
{
    const Fixture *fixture = *state;
    g_free(save(fixture, render_png, (RenderOptions){.dpi = 288}, "a.png"));
    png_image image;
    g_autofree uint8_t *pixels = read_png("a.png", &image);
    assert_int_equal(image.width, 960);
    const Drawing *page = fixture->scene->pages->pdata[0];
    int probed = 0;
    for (ItemId id = 0; id < page->items->len; id++) {
        const Item *item = drawing_item(page, id);
        if (item->kind != ITEM_RECT || item->rect.height < 5)
            continue;
        const uint8_t *pixel =
            pixels + 3 * ((size_t)(item->rect.y * 4 + 2) * 960 + (size_t)(item->rect.x * 4 + 2));
        assert_int_equal(pixel[0] << 16 | pixel[1] << 8 | pixel[2], item->color);
        probed++;
    }
    assert_int_equal(probed, 7);
}

static void pdf_is_sound_and_searchable(void **state)
{
    g_free(save(*state, render_pdf, (RenderOptions){0}, "a.pdf"));
    g_free(output_of("qpdf --check a.pdf"));
    g_autofree char *text = output_of("pdftotext a.pdf -");
    assert_contains(text, "file_read<a&b>");
    assert_contains(text, "größe");
    assert_contains(text, "λ");
    assert_contains(text, "decompression");
    g_autofree char *fonts = output_of("pdffonts a.pdf");
    assert_null(strstr(fonts, "Type 3"));
    g_autofree char *objects = output_of("qpdf --json a.pdf");
    assert_null(strstr(objects, "/Transparency"));
    g_autofree char *info = output_of("pdfinfo a.pdf");
    assert_contains(info, " 240 x ");
}

/* The largest difference, from 0 to 255, between the means of a square in the two pictures. A
 * square is the size of a letter: it hides how edges fall on pixels, but not a missing glyph. */
static double largest_difference(const char *path, const char *other_path)
{
    enum { SIDE = 24 };
    png_image image;
    png_image other;
    g_autofree uint8_t *pixels = read_png(path, &image);
    g_autofree uint8_t *others = read_png(other_path, &other);
    assert_int_equal(image.width, other.width);
    assert_near(image.height, other.height, 1);
    double largest = 0;
    for (size_t top = 0; top + SIDE < image.height; top += SIDE / 2) {
        for (size_t left = 0; left + SIDE <= image.width; left += SIDE / 2) {
            double sums[3] = {0};
            for (size_t i = 0; i < (size_t)3 * SIDE * SIDE; i++) {
                const size_t at =
                    3 * ((top + i / 3 / SIDE) * image.width + left + i / 3 % SIDE) + i % 3;
                sums[i % 3] += pixels[at] - others[at];
            }
            for (int channel = 0; channel < 3; channel++)
                largest = fmax(largest, fabs(sums[channel]) / (SIDE * SIDE));
        }
    }
    return largest;
}

#define MAX_DIFFERENCE 20

static void the_three_formats_show_one_picture(void **state)
{
    g_free(save(*state, render_png, (RenderOptions){.dpi = 300}, "a.png"));
    g_free(save(*state, render_pdf, (RenderOptions){0}, "a.pdf"));
    g_free(save(*state, render_svg, (RenderOptions){0}, "a.svg"));
    g_free(output_of("pdftoppm -r 300 -png -singlefile a.pdf pdf"));
    g_free(output_of("rsvg-convert -w 1000 -o svg.png a.svg"));
    assert_near(largest_difference("a.png", "pdf.png"), 0, MAX_DIFFERENCE);
    assert_near(largest_difference("a.png", "svg.png"), 0, MAX_DIFFERENCE);
}

static void that_comparison_notices_one_missing_glyph(void **state)
{
    g_free(save(*state, render_png, (RenderOptions){.dpi = 300}, "a.png"));
    g_autofree char *svg = save(*state, render_svg, (RenderOptions){0}, "a.svg");
    char *glyph = strstr(strstr(svg, "rotate(-90) scale"), "<use ");
    memset(glyph, ' ', strcspn(glyph, ">") + 1);
    assert_true(g_file_set_contents("a.svg", svg, -1, NULL));
    g_free(output_of("rsvg-convert -w 1000 -o svg.png a.svg"));
    assert_true(largest_difference("a.png", "svg.png") > 2 * MAX_DIFFERENCE);
}

static void editable_svg_text_lies_where_the_outlines_do(void **state)
{
    g_autofree char *svg = save(*state, render_svg, (RenderOptions){.svg_text = true}, "a.svg");
    const TextItem *upright = find_text(((const Fixture *)*state)->scene, "decompression");
    assert_true(upright->is_upright);
    const char *turned = strstr(svg, "rotate(-90)");
    assert_near(strtod(strstr(turned, " x=\"") + 4, NULL), -upright->origin.y, 0.006);
    assert_near(strtod(strstr(turned, " y=\"") + 4, NULL), upright->origin.x, 0.006);
    assert_true(g_regex_match_simple("<text[^>]*>(<tspan[^>]*>(read_|next_)+</tspan>)+"
                                     "<tspan[^>]*>record</tspan></text>",
                                     svg, 0, 0));
}

static void svg_numbers_have_no_idle_zeros(void **state)
{
    static const double values[] = {0, -0.004, 100, 1.5, -0.05, 12.345001, 0.999};
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        svg_append_number(text, " ", values[i]);
    assert_string_equal(text->str, " 0 0 100 1.5 -0.05 12.35 1");
}

static void a_character_that_no_font_has_is_told_once_it_is_painted(void **state)
{
    g_autoptr(Fonts) fonts = fonts_new(NULL);
    const char *name = "load\U0010FFF0";
    fonts_measurer(fonts)->width(fonts_measurer(fonts), name, FACE_REGULAR);
    assert_null(fonts_missing_warning(fonts));
    assert_int_equal(fonts_shape(fonts, name, FACE_REGULAR)->len, 5);
    g_autofree char *warning = fonts_missing_warning(fonts);
    assert_contains(warning, "U+10FFF0 (a symbol)");
    g_autofree char *thai = fallback_script_name(0x0E01);
    assert_string_equal(thai, "Thai script");
}

static void the_libraries_print_no_warnings(void **state)
{
    assert_true(g_file_set_contents("plain", "main;work 1\n", -1, NULL));
    assert_true(g_file_set_contents("shaped", "main;e\u0301 1\n", -1, NULL));
    const char *const commands[][9] = {
        {PROGRAM, "plain", "-o", "a.pdf", "-o", "a.svg", "-o", "a.png"},
        {PROGRAM, "plain", "-o", "a.pdf", "--font", "sans-serif"},
        {PROGRAM, "shaped", "-o", "a.pdf"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *messages = NULL;
        assert_true(g_spawn_sync(NULL, (char **)commands[i], NULL, 0, NULL, NULL, NULL, &messages,
                                 NULL, NULL));
        assert_string_equal(messages, "");
    }
}

static void svg_keeps_names_as_text(void **state)
{
    g_autofree char *svg = save(*state, render_svg, (RenderOptions){0}, "a.svg");
    assert_contains(svg, "<title>file_read&lt;a&amp;b&gt; (50 samples, 50.00%)</title>");
    assert_contains(svg, "<use ");
    g_autofree char *editable =
        save(*state, render_svg, (RenderOptions){.svg_text = true}, "b.svg");
    assert_contains(editable, ">größe</text>");
    assert_null(strstr(editable, "<use "));
}

static void two_svgs_share_no_id(void **state)
{
    Fixture other = *(const Fixture *)*state;
    g_autofree char *first = save(&other, render_svg, (RenderOptions){0}, "a.svg");
    g_autoptr(Profile) profile = read_text("other;stack 1\n");
    g_autoptr(Scene) scene = other.scene = flame_of(other.fonts, profile);
    g_autofree char *second = save(&other, render_svg, (RenderOptions){0}, "b.svg");
    int count = 0;
    for (const char *at = first; (at = strstr(at + 1, " id=\"")); count++) {
        g_autofree char *id = g_strndup(at, strcspn(at + 5, "\"") + 6);
        assert_null(strstr(second, id));
    }
    assert_true(count > 0);
}

static void links_and_bookmarks_reach_later_pages(void **state)
{
    Fixture fixture = *(const Fixture *)*state;
    g_autoptr(Scene) scene = fixture.scene = scene_new("it's (a) \\title", 200, 200, 0xFFFFFF);
    const Link link = {{10, 10, 50, 20}, {1, 40}};
    g_array_append_val(scene_add_page(scene)->links, link);
    scene_add_page(scene);
    scene_add_bookmark(scene, "a 'quoted' (name", false, link.target);
    g_free(save(&fixture, render_pdf, (RenderOptions){0}, "a.pdf"));
    g_autofree char *json = output_of("qpdf --json a.pdf");
    assert_contains(json, "\"title\": \"a 'quoted' (name\"");
    assert_contains(json, "\"destpageposfrom1\": 2");
    assert_contains(json, "\"/Subtype\": \"/Link\"");
    g_autofree char *info = output_of("pdfinfo a.pdf");
    assert_contains(info, "it's (a) \\title");
}

static void a_generic_family_is_found_in_any_case(void **state)
{
    g_autoptr(Fonts) lower = fonts_new("sans");
    g_autoptr(Fonts) capitalized = fonts_new("Sans");
    assert_non_null(capitalized);
    assert_string_equal(fonts_family(capitalized), fonts_family(lower));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_has_each_rectangle_in_its_colour),
        cmocka_unit_test(pdf_is_sound_and_searchable),
        cmocka_unit_test(the_three_formats_show_one_picture),
        cmocka_unit_test(that_comparison_notices_one_missing_glyph),
        cmocka_unit_test(editable_svg_text_lies_where_the_outlines_do),
        cmocka_unit_test(svg_numbers_have_no_idle_zeros),
        cmocka_unit_test(a_character_that_no_font_has_is_told_once_it_is_painted),
        cmocka_unit_test(the_libraries_print_no_warnings),
        cmocka_unit_test(svg_keeps_names_as_text),
        cmocka_unit_test(two_svgs_share_no_id),
        cmocka_unit_test(links_and_bookmarks_reach_later_pages),
        cmocka_unit_test(a_generic_family_is_found_in_any_case),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
