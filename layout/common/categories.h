/* Categories in a figure: one paint and one label for each, in every chart. */
#pragma once

#include "analysis/groups/categories.h"
#include "layout/chart.h"

/* The theme's own, before --color. A wait has the paint of its kind. */
Paint category_paint(const Theme *theme, const Groups *categories, SymbolId id);

/* The check of a chart that splits weight into categories. */
bool chart_check_categories(const ChartInput *input, const ChartOptions *options,
                            const char *chart_name, GError **error);

/* The categories of all that the request draws, the baseline and the other panels too. */
Groups *chart_categories_new(const ChartRequest *request);

/* The paint and the label of each part of a stack of areas. */
typedef struct {
    size_t count;
    const char *names[MAX_CATEGORIES + 1];
    const char *labels[MAX_CATEGORIES + 1]; /* which fit in a legend */
    Paint paints[MAX_CATEGORIES + 1];       /* muted where --highlight matches others */
    SymbolId order[MAX_CATEGORIES + 1];     /* from the ground up */
} Palette;

/* Borrows from the categories and from the request's labeler. */
Palette palette_of_categories(const ChartRequest *request, const Groups *categories);

/* The same for parts that are no categories. With `has_other`, the last one takes the rest. */
Palette palette_of_names(const ChartRequest *request, const char *const *names, size_t count,
                         bool has_other);

/* Adds the parts that have any weight, and keeps the legend in a bare figure. */
void palette_add_legend(const Palette *parts, const CategoryWeights *weights, Plot *plot);
