/* Real files: each output is read back by a program or a library that did not write it. */
#include "render/render.h"
#include "tests/scenes.h"

#include <glib/gstdio.h>
#include <png.h>

#define STACKS "main;file_read<a&b> 60\nmain;größe 30\nmain;λ→x 10\n"

typedef const char *Renderer(const Scene *, Fonts *, const RenderOptions *, GString *);

typedef struct {
    Fonts *fonts;
    Profile *profile;
    Scene *scene;
    char *folder;
} Bench;

static Scene *flame_of(Fonts *fonts, const Profile *profile)
{
    const Style style = style_new(*size_named("column"), THEMES[0], fonts_measurer(fonts));
    return layout_checked((Figure){&style, &flame_chart, .input = {&profile, 1, NULL}});
}

static int set_up(void **state)
{
    static Bench bench;
    bench = (Bench){fonts_new(NULL), read_text(STACKS), NULL, g_dir_make_tmp(NULL, NULL)};
    bench.scene = flame_of(bench.fonts, bench.profile);
    *state = &bench;
    return g_chdir(bench.folder);
}

static int tear_down(void **state)
{
    Bench *bench = *state;
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));)
        g_remove(name);
    g_rmdir(bench->folder);
    g_free(bench->folder);
    scene_free(bench->scene);
    profile_free(bench->profile);
    fonts_free(bench->fonts);
    return 0;
}

static char *save(const Bench *bench, Renderer *render, RenderOptions options, const char *path)
{
    GString *bytes = g_string_new(NULL);
    assert_null(render(bench->scene, bench->fonts, &options, bytes));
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
    const Bench *bench = *state;
    g_free(save(bench, render_png, (RenderOptions){.dpi = 288}, "a.png"));
    png_image image;
    g_autofree uint8_t *pixels = read_png("a.png", &image);
    assert_int_equal(image.width, 960);
    const Drawing *page = bench->scene->pages->pdata[0];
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
    assert_int_equal(probed, 4);
}

static void pdf_is_sound_and_searchable(void **state)
{
    g_free(save(*state, render_pdf, (RenderOptions){0}, "a.pdf"));
    g_free(output_of("qpdf --check a.pdf"));
    g_autofree char *text = output_of("pdftotext a.pdf -");
    assert_contains(text, "file_read<a&b>");
    assert_contains(text, "größe");
    assert_contains(text, "λ");
    g_autofree char *fonts = output_of("pdffonts a.pdf");
    assert_null(strstr(fonts, "Type 3"));
    g_autofree char *objects = output_of("qpdf --json a.pdf");
    assert_null(strstr(objects, "/Transparency"));
    g_autofree char *info = output_of("pdfinfo a.pdf");
    assert_contains(info, " 240 x ");
}

static void assert_alike(const char *path, const char *other_path)
{
    png_image image;
    png_image other;
    g_autofree uint8_t *pixels = read_png(path, &image);
    g_autofree uint8_t *others = read_png(other_path, &other);
    assert_int_equal(image.width, other.width);
    const size_t count = (size_t)3 * image.width * MIN(image.height, other.height);
    double difference = 0;
    for (size_t i = 0; i < count; i++)
        difference += abs(pixels[i] - others[i]);
    assert_near(difference / (double)count, 0, 5);
}

static void the_three_formats_show_one_picture(void **state)
{
    g_free(save(*state, render_png, (RenderOptions){.dpi = 300}, "a.png"));
    g_free(save(*state, render_pdf, (RenderOptions){0}, "a.pdf"));
    g_free(save(*state, render_svg, (RenderOptions){0}, "a.svg"));
    g_free(output_of("pdftoppm -r 300 -png -singlefile a.pdf pdf"));
    g_free(output_of("rsvg-convert -w 1000 -o svg.png a.svg"));
    assert_alike("a.png", "pdf.png");
    assert_alike("a.png", "svg.png");
}

static void svg_keeps_names_as_text(void **state)
{
    g_autofree char *svg = save(*state, render_svg, (RenderOptions){0}, "a.svg");
    assert_contains(svg, "<title>file_read&lt;a&amp;b&gt; (60 samples, 60.00%)</title>");
    assert_contains(svg, "<use ");
    g_autofree char *editable =
        save(*state, render_svg, (RenderOptions){.svg_text = true}, "b.svg");
    assert_contains(editable, ">größe</text>");
    assert_null(strstr(editable, "<use "));
}

static void two_svgs_share_no_id(void **state)
{
    Bench other = *(const Bench *)*state;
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
    Bench bench = *(const Bench *)*state;
    g_autoptr(Scene) scene = bench.scene = scene_new("it's (a) \\title", 200, 200, 0xFFFFFF);
    const Link link = {{10, 10, 50, 20}, {1, 40}};
    g_array_append_val(scene_add_page(scene)->links, link);
    scene_add_page(scene);
    scene_add_bookmark(scene, "a 'quoted' (name", false, link.target);
    g_free(save(&bench, render_pdf, (RenderOptions){0}, "a.pdf"));
    g_autofree char *json = output_of("qpdf --json a.pdf");
    assert_contains(json, "\"title\": \"a 'quoted' (name\"");
    assert_contains(json, "\"destpageposfrom1\": 2");
    assert_contains(json, "\"/Subtype\": \"/Link\"");
    g_autofree char *info = output_of("pdfinfo a.pdf");
    assert_contains(info, "it's (a) \\title");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_has_each_rectangle_in_its_colour),
        cmocka_unit_test(pdf_is_sound_and_searchable),
        cmocka_unit_test(the_three_formats_show_one_picture),
        cmocka_unit_test(svg_keeps_names_as_text),
        cmocka_unit_test(two_svgs_share_no_id),
        cmocka_unit_test(links_and_bookmarks_reach_later_pages),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
