/* Categories in a figure: one paint and one label for each, in every chart. */
#pragma once

#include "analysis/categories.h"
#include "layout/chart.h"

Paint category_paint(const Theme *theme, const Categories *categories, CategoryId id);

/* The check of a chart that splits weight into categories. */
bool chart_check_categories(const ChartInput *input, const ChartOptions *options,
                            const char *chart_name, GError **error);

/* The categories of all that the request draws, the baseline and the other panels too. */
Categories *chart_categories_new(const ChartRequest *request);

/* The parts of a stack of areas. */
typedef struct {
    size_t count;
    const char *names[MAX_CATEGORIES + 1];
    const char *labels[MAX_CATEGORIES + 1]; /* which fit in a legend */
    Paint paints[MAX_CATEGORIES + 1];       /* muted where --highlight matches others */
    CategoryId order[MAX_CATEGORIES + 1];   /* from the ground up */
} Parts;

/* Borrows from the categories and from the request's labeler. */
Parts parts_of_categories(const ChartRequest *request, const Categories *categories);

/* The same for parts that are no categories. With `has_other`, the last one takes the rest. */
Parts parts_of_names(const ChartRequest *request, const char *const *names, size_t count,
                     bool has_other);

/* Adds the parts that have any weight, and keeps the legend in a bare figure. */
void parts_add_legend(const Parts *parts, const CategoryWeights *weights, Plot *plot);
