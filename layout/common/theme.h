/* Colours, and what they mean. */
#pragma once

#include "layout/scene.h"
#include "model/symbols.h"

typedef enum {
    HATCH_NONE,
    HATCH_RISING,
    HATCH_FALLING,
    HATCH_CROSSED,
    /* Slanted lines are for code, and these for waits. */
    HATCH_DOTS,
    HATCH_GRID,
    HATCH_UPRIGHT,
} Hatch;

/* How an area is filled. In a grey theme, hatching does part of colour's work. */
typedef struct {
    Color fill;
    Hatch hatch;
} Paint;

/* A name's hash picks a shade between the two. */
typedef struct {
    Color from;
    Color to;
    Hatch hatch;
} Shades;

enum { SERIES_COUNT = 8 };

typedef struct {
    const char *name;
    bool is_grey; /* areas are outlined */

    Color background;
    Color ink;   /* text */
    Color muted; /* text of less weight, axes */
    Color rule;  /* connectors, outlines; not for text */
    Color grid;  /* the faintest lines */

    Paint series[SERIES_COUNT]; /* bars and dots; the first is for a single input */
    Color total;                /* a bar of weight with callees, and the lightest box */
    Color self;                 /* self weight inside it */
    Color highlight;            /* as a fill, and as text on the background */
    Color pale;                 /* frames too thin to draw */

    /* Fills at the largest change, and text on the background. */
    Color grew;
    Color shrank;
    Color same;
    Color grew_ink;
    Color shrank_ink;

    Shades kinds[KIND_COUNT];
    Shades warm; /* where the input tells no kinds */
    Color modules[SERIES_COUNT];
    Paint categories[SERIES_COUNT]; /* pale enough for text, and told apart with no outline */
    Paint other;                    /* what is in no category */
} Theme;

/* Ends with NULL. The first is the default. */
extern const Theme *const THEMES[];

/* `amount` of `to` in `from`, from 0 to 1. Past either end it goes on in the same direction. */
Color color_mix(Color from, Color to, double amount);

/* The ratio that WCAG defines, from 1 to 21. */
double color_contrast(Color a, Color b);

/* The colour for text on `fill`: the theme's ink if that is legible, else black or white. */
Color theme_ink_on(const Theme *theme, Color fill);

/* The same for a figure beside a name: lighter, where that is still legible. */
Color theme_soft_ink_on(const Theme *theme, Color fill);

/* For a bar that is no function's, or whose change is noise. */
Paint theme_neutral_paint(const Theme *theme);

/* As a legend shows it. */
Paint theme_kind_paint(const Theme *theme, FrameKind kind);

/* The paint for a change in percent, where one of `largest` has the full colour. */
Paint theme_change_paint(const Theme *theme, double change, double largest);

/* The colour for a change written on the background. */
Color theme_change_ink(const Theme *theme, double change);

/* The same hue for a frame's own weight: paler at 0, and vivid at 1. A grey theme has one step. */
#define HOT_STRENGTH 0.58
Paint theme_with_strength(const Theme *theme, Paint paint, double strength);

/* What is not highlighted, in a figure where something is. */
Paint theme_muted(const Theme *theme, Paint paint);
