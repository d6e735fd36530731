#include "layout/common/coloring.h"

#include "model/compare.h"

/* Few enough that neighbours differ visibly, and that frames of one colour can be filled at once.
 */
enum { SHADE_COUNT = 6 };

/* The hash of a name picks a shade from this middle part of a theme's range. With the whole range,
 * an idle frame of a dark shade would look like a hot spot. */
#define SHADE_RANGE 0.45

static bool tells_kinds(const Profile *profile)
{
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        const FrameKind kind = profile_symbol(profile, id)->kind;
        if (kind != KIND_UNSTATED && kind_is_function(kind))
            return true;
    }
    return false;
}

typedef struct {
    const char *name;
    double weight;
} ModuleWeight;

static int compare_modules(gconstpointer left, gconstpointer right)
{
    const ModuleWeight *a = *(const ModuleWeight *const *)left;
    const ModuleWeight *b = *(const ModuleWeight *const *)right;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : strcmp(a->name, b->name);
}

static void weigh_modules(const Profile *profile, GHashTable *by_name, GPtrArray *ranked)
{
    for (NodeId node = 1; node < profile->tree->count; node++) {
        const char *name = profile_frame(profile, node)->module;
        if (!name)
            continue;
        ModuleWeight *module = g_hash_table_lookup(by_name, name);
        if (!module) {
            module = g_memdup2(&(ModuleWeight){name, 0}, sizeof *module);
            g_ptr_array_add(ranked, module);
            g_hash_table_insert(by_name, (gpointer)name, module);
        }
        module->weight += profile_node(profile, node)->total;
    }
}

/* By the area that they cover. */
static GPtrArray *rank_modules(const ChartInput *input)
{
    GPtrArray *ranked = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL); /* modules are interned */
    for (size_t i = 0; i < input->count; i++)
        weigh_modules(input->profiles[i], by_name, ranked);
    g_ptr_array_sort(ranked, compare_modules);
    return ranked;
}

/* A module starts from the colour of its hash, so that it tends to keep it from figure to figure.
 */
static void choose_modules(Coloring *coloring, const ChartInput *input)
{
    g_autoptr(GPtrArray) ranked = rank_modules(input);
    for (guint i = 0; i < MIN(ranked->len, SERIES_COUNT); i++) {
        const char *name = ((const ModuleWeight *)ranked->pdata[i])->name;
        size_t slot = name_stable_hash(name) % SERIES_COUNT;
        while (coloring->modules[slot])
            slot = (slot + 1) % SERIES_COUNT;
        coloring->modules[slot] = name;
    }
}

/* Has every panel list the categories of all. Else, if only the second panel had the first
 * category, the shared legend would list that one last. */
static void list_all_categories(Coloring *coloring, const ChartInput *input)
{
    for (size_t i = 0; i < input->count; i++) {
        const CategoryWeights weights = categories_weigh(coloring->categories, input->profiles[i]);
        for (SymbolId id = 0; id < coloring->categories->rest; id++)
            coloring->in_legend.of[id] += weights.of[id];
    }
}

void coloring_use_nodes_of(Coloring *coloring, const Profile *profile)
{
    g_free(coloring->category_of_node);
    coloring->category_of_node =
        coloring->categories ? groups_of_nodes(coloring->categories, profile) : NULL;
}

Coloring coloring_new(const ChartRequest *request)
{
    const ChartInput *input = request->panels ? request->panels : &request->input;
    Coloring coloring = {.theme = request->style->theme, .color_by = request->options.color_by};
    if (coloring.color_by == COLOR_BY_CATEGORY || patterns_given(request->options.categories)) {
        coloring.categories = chart_categories_new(request);
        coloring_use_nodes_of(&coloring, request->input.profiles[0]);
        coloring.parts = palette_of_categories(request, coloring.categories);
        if (request->panels || request->options.order == ORDER_TIME)
            list_all_categories(&coloring, input);
    } else if (coloring.color_by == COLOR_BY_MODULE) {
        choose_modules(&coloring, input);
    } else if (coloring.color_by != COLOR_BY_NAME) {
        coloring.color_by = COLOR_BY_NAME;
        for (size_t i = 0; i < input->count; i++)
            coloring.color_by = tells_kinds(input->profiles[i]) ? COLOR_BY_KIND : coloring.color_by;
    }
    return coloring;
}

void coloring_clear(Coloring *coloring)
{
    g_clear_pointer(&coloring->categories, groups_free);
    g_clear_pointer(&coloring->category_of_node, g_free);
}

static Paint shade(const Coloring *coloring, Shades shades, double amount)
{
    const Paint paint = {color_mix(shades.from, shades.to, amount), shades.hatch};
    return coloring->is_muted ? theme_muted(coloring->theme, paint) : paint;
}

static Shades module_shades(const Theme *theme, size_t slot)
{
    if (slot == SERIES_COUNT)
        return theme->kinds[KIND_NO_SYMBOL];
    const Color color = theme->modules[slot];
    const bool is_hatched = theme->is_grey && slot >= SERIES_COUNT / 2;
    return (Shades){color, theme->is_grey ? color : color_mix(color, theme->background, 0.2),
                    is_hatched ? HATCH_FALLING : HATCH_NONE};
}

static Paint symbol_paint(Coloring *coloring, const Symbol *symbol)
{
    const Theme *theme = coloring->theme;
    const double hashed =
        (double)(name_stable_hash(symbol->name) % SHADE_COUNT) / (SHADE_COUNT - 1);
    const double amount = 0.5 + (hashed - 0.5) * SHADE_RANGE;
    if (coloring->color_by == COLOR_BY_NAME && kind_is_function(symbol->kind))
        return shade(coloring, theme->warm, amount);
    if (coloring->color_by == COLOR_BY_MODULE && symbol->kind < KIND_COMMAND) {
        size_t slot = symbol->module ? 0 : SERIES_COUNT;
        while (slot < SERIES_COUNT && coloring->modules[slot] != symbol->module)
            slot++;
        coloring->module_is_used[slot] = true;
        return shade(coloring, module_shades(theme, slot), amount);
    }
    coloring->kind_is_used[symbol->kind] = true;
    return shade(coloring, theme->kinds[symbol->kind], amount);
}

Paint coloring_paint(Coloring *coloring, const Symbol *symbol, NodeId node)
{
    if (!coloring->categories || kind_is_wait(symbol->kind))
        return symbol_paint(coloring, symbol);
    const SymbolId category = coloring->category_of_node[node];
    coloring->in_legend.of[category]++;
    return coloring->parts.paints[category];
}

void coloring_add_legend(const Coloring *coloring, Plot *plot)
{
    static const FrameKind in_order[] = {KIND_KERNEL,   KIND_PROGRAM,   KIND_LIBRARY, KIND_JIT,
                                         KIND_UNSTATED, KIND_NO_SYMBOL, KIND_COMMAND};
    const Theme *theme = coloring->theme;
    if (coloring->categories)
        palette_add_legend(&coloring->parts, &coloring->in_legend, plot);
    for (size_t slot = 0; slot <= SERIES_COUNT; slot++) {
        if (coloring->module_is_used[slot]) {
            plot_add_legend(plot, slot < SERIES_COUNT ? coloring->modules[slot] : "other",
                            shade(coloring, module_shades(theme, slot), 0.5));
        }
    }
    for (size_t i = 0; coloring->color_by != COLOR_BY_NAME && i < G_N_ELEMENTS(in_order); i++) {
        const FrameKind kind = in_order[i];
        if (coloring->kind_is_used[kind])
            plot_add_legend(plot, kind_name(kind), shade(coloring, theme->kinds[kind], 0.5));
    }
    for (FrameKind kind = KIND_ASLEEP; kind <= KIND_RUNNABLE; kind++) {
        if (coloring->kind_is_used[kind])
            plot_add_legend(plot, kind_name(kind), shade(coloring, theme->kinds[kind], 0.5));
        /* A narrow wait has no label, so even a bare figure needs this. */
        plot->needs_legend |= coloring->kind_is_used[kind];
    }
}
