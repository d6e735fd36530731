/* What layout decides and render paints. Lengths are in points, and y grows downwards. */
#pragma once

#include "fonts/measure.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef uint32_t Color; /* 0xRRGGBB */

typedef struct {
    double x;
    double y;
} Point;

typedef struct {
    double x;
    double y;
    double width;
    double height;
} Box;

typedef enum {
    STEP_MOVE,
    STEP_LINE,
    STEP_CURVE,
    STEP_CLOSE,
} StepKind;

typedef struct {
    StepKind kind;
    Point to;
    Point controls[2]; /* of a curve */
} PathStep;

typedef enum { DASH_NONE, DASH_DOTTED, DASH_DASHED, DASH_DOT_DASH } Dash;

typedef struct {
    double width; /* 0 fills the path instead */
    Dash dash;
} Stroke;

typedef struct {
    size_t first_step; /* in Drawing.steps */
    size_t step_count;
    Stroke stroke;
} PathItem;

/* One line of text. */
typedef struct {
    const char *text;
    Point origin; /* the start of the baseline */
    double width; /* along the baseline */
    double size;
    Face face;
    bool is_upright;      /* turned about its origin, so that it reads upwards */
    bool is_continuation; /* a further line of the text in the item before it */
} TextItem;

typedef enum {
    ITEM_RECT, /* its edges snap to pixels in a PNG, so it suits straight rules too */
    ITEM_PATH,
    ITEM_TEXT,
} ItemKind;

typedef struct {
    ItemKind kind;
    Color color;
    union {
        Box rect;
        PathItem path;
        TextItem text;
    };
} Item;

typedef size_t ItemId;
#define NO_ITEM SIZE_MAX

/* What a pointer finds at a frame, a bar or a box. */
typedef struct {
    const char *title; /* NULL for no place, but the start of one chart's tooltips */
    Box box;
    ItemId label;       /* the first line of the text that names it, or NO_ITEM */
    size_t first_datum; /* in Drawing.data: facts for a program that reads the picture */
    size_t datum_count;
} Tooltip;

typedef struct {
    const char *key;
    const char *value;
} Datum;

/* A place in a scene. */
typedef struct {
    size_t page; /* from 0 */
    double y;
} Target;

typedef struct {
    Box box;
    Target target;
} Link;

/* A page, or a piece that is placed on one. Later items cover earlier ones. */
typedef struct {
    double height; /* how far down it reaches, which whoever draws it sets */
    GArray *items;
    GArray *steps;
    GArray *tooltips;
    GArray *data;
    GArray *links;
    GStringChunk *strings;
} Drawing;

Drawing *drawing_new(void);
void drawing_free(Drawing *drawing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drawing, drawing_free)

/* All of these copy the text and the steps that they are given. */
void drawing_add_rect(Drawing *drawing, Box box, Color color);
void drawing_add_path(Drawing *drawing, const PathStep *steps, size_t count, Stroke stroke,
                      Color color);
ItemId drawing_add_text(Drawing *drawing, TextItem text, Color color);
void drawing_add_tooltip(Drawing *drawing, const char *title, Box box, ItemId label);

/* Attaches a fact to the last tooltip. `key` is a literal. */
void drawing_add_datum(Drawing *drawing, const char *key, const char *value);

/* Copies `piece` with its origin at `at`, and extends the height to take it in. */
void drawing_place(Drawing *drawing, const Drawing *piece, Point at);

static inline const Item *drawing_item(const Drawing *drawing, ItemId item)
{
    return &g_array_index(drawing->items, Item, item);
}

/* The item after the last line of the text that starts at `first`. */
ItemId drawing_text_end(const Drawing *drawing, ItemId first);

typedef struct {
    char *title;
    bool is_nested; /* under the last bookmark that is not */
    Target target;
} Bookmark;

typedef struct {
    char *title;
    double width;
    double height;
    Color background;
    GPtrArray *pages;  /* Drawing * */
    GArray *bookmarks; /* Bookmark */
} Scene;

Scene *scene_new(const char *title, double width, double height, Color background);
void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

Drawing *scene_add_page(Scene *scene);
void scene_add_bookmark(Scene *scene, const char *title, bool is_nested, Target target);
