#include "render/painter.h"

#include <math.h>
#include <png.h>

enum {
    /* The picture is painted in strips of this size, so that memory does not follow its area. */
    STRIP_BYTES = 8 << 20,
    /* Cairo's limit is 32,767. A wider strip is painted in pieces. */
    PIECE_WIDTH = 16384,
    COMPRESSION_LEVEL = 3,
};

typedef struct {
    const Scene *scene;
    Painter painter;
    int width;
    int height;
    int strip_height;
    uint32_t *strip;
} Raster;

static const char *paint_strip(Raster *raster, int top)
{
    const char *fault = NULL;
    for (int left = 0; left < raster->width && !fault; left += PIECE_WIDTH) {
        cairo_surface_t *surface = cairo_image_surface_create_for_data(
            (unsigned char *)(raster->strip + left), CAIRO_FORMAT_RGB24,
            MIN(raster->width - left, PIECE_WIDTH), raster->strip_height, raster->width * 4);
        cairo_surface_set_device_offset(surface, -left, -top);
        raster->painter.cairo = cairo_create(surface);
        paint_page(&raster->painter, raster->scene, raster->scene->pages->pdata[0]);
        fault = finish_painting(raster->painter.cairo);
    }
    return fault;
}

static void append_bytes(png_structp png, png_bytep bytes, size_t length)
{
    g_string_append_len(png_get_io_ptr(png), (const char *)bytes, (gssize)length);
}

static void flush_nothing(G_GNUC_UNUSED png_structp png)
{
}

static void write_header(png_structp png, png_infop info, const Raster *raster, double dpi)
{
    const png_uint_32 pixels_per_metre = (png_uint_32)lround(dpi / 0.0254);
    png_set_IHDR(png, info, (png_uint_32)raster->width, (png_uint_32)raster->height, 8,
                 PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_pHYs(png, info, pixels_per_metre, pixels_per_metre, PNG_RESOLUTION_METER);
    /* Flat colours pack well with no filter, and choosing one takes most of the time. */
    png_set_filter(png, 0, PNG_FILTER_NONE);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_write_info(png, info);
}

static void write_row(png_structp png, const uint32_t *pixels, int width, png_bytep row)
{
    png_bytep out = row;
    for (int x = 0; x < width; x++) {
        *out++ = (png_byte)(pixels[x] >> 16);
        *out++ = (png_byte)(pixels[x] >> 8);
        *out++ = (png_byte)pixels[x];
    }
    png_write_row(png, row);
}

static const char *write_image(png_structp png, png_infop info, Raster *raster, png_bytep row)
{
    for (int top = 0; top < raster->height; top += raster->strip_height) {
        const char *fault = paint_strip(raster, top);
        if (fault)
            return fault;
        for (int y = 0; y < MIN(raster->strip_height, raster->height - top); y++)
            write_row(png, raster->strip + (size_t)y * (size_t)raster->width, raster->width, row);
    }
    png_write_end(png, info);
    return NULL;
}

static const char *encode(png_structp png, png_infop info, Raster *raster, png_bytep row)
{
    if (setjmp(png_jmpbuf(png)))
        return "libpng failed";
    write_header(png, info, raster, raster->painter.pixels_per_point * 72);
    return write_image(png, info, raster, row);
}

const char *render_png(const Scene *scene, Fonts *fonts, const RenderOptions *options, GString *out)
{
    const double scale = options->dpi / 72;
    const double width = fmax(round(scene->width * scale), 1);
    const double height = fmax(round(scene->height * scale), 1);
    if (width * height > 500e6 || fmax(width, height) > PNG_USER_WIDTH_MAX)
        return "the picture is past the limit of 500 million pixels, or a million on a side; lower "
               "--dpi";

    g_autoptr(GlyphMasks) masks = glyph_masks_new();
    const double strip_height = fmin(fmin(height, PIECE_WIDTH), ceil(STRIP_BYTES / (width * 4)));
    g_autofree uint32_t *strip = g_new(uint32_t, (size_t)(width * strip_height));
    g_autofree png_bytep row = g_malloc((size_t)width * 3);
    Raster raster = {scene,       {NULL, fonts, scale, masks}, (int)width,
                     (int)height, (int)strip_height,           strip};

    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, out, append_bytes, flush_nothing);
    const char *fault = info ? encode(png, info, &raster, row) : "libpng could not start";
    png_destroy_write_struct(&png, &info);
    return fault;
}
