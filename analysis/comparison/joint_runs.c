#include "analysis/comparison/joint_runs.h"

static void join_trees(JointRuns *joint, const CallTree *before, const CallTree *after,
                       const NodeId *node_before)
{
    for (NodeId id = 1; id < after->count; id++) {
        if (node_before[id] != NO_NODE)
            joint->of_before[node_before[id]] = id;
    }
    for (NodeId id = 1; id < before->count; id++) {
        const Node *node = &before->nodes[id];
        if (joint->of_before[id] == ROOT)
            joint->of_before[id] =
                tree_child(joint->tree, joint->of_before[node->parent], node->symbol);
    }
}

/* `place` maps the profile's nodes, and is NULL where they are the joint ones. */
static void add_side(JointRuns *joint, const Profile *profile, const NodeId *place,
                     size_t first_run, double scale)
{
    double *self = joint->self + first_run;
    for (NodeId id = 1; profile->runs->len == 0 && id < profile->tree->count; id++)
        self[(place ? place[id] : id) * joint->run_count] +=
            profile_node(profile, id)->self * scale;
    for (guint run = 0; run < profile->runs->len; run++) {
        const GArray *stacks = g_array_index(profile->runs, RunWeights, run).stacks;
        for (guint i = 0; i < stacks->len; i++) {
            const StackWeight stack = g_array_index(stacks, StackWeight, i);
            self[(place ? place[stack.node] : stack.node) * joint->run_count + run] +=
                stack.self * scale;
        }
    }
}

JointRuns joint_runs(const Profile *before, const Profile *after, const NodeId *node_before,
                     double scale)
{
    const size_t run_count = profile_run_count(before) + profile_run_count(after);
    JointRuns joint = {
        .tree = tree_copy(after->tree),
        .of_before = g_new0(NodeId, before->tree->count),
        .symbols = after->symbols,
        .first_run = {0, profile_run_count(before), run_count},
        .run_count = run_count,
    };
    join_trees(&joint, before->tree, after->tree, node_before);
    joint.is_outermost = tree_find_outermost(joint.tree, joint.symbols->count);
    joint.self = g_new0(double, joint.tree->count *run_count);
    add_side(&joint, before, joint.of_before, 0, scale);
    add_side(&joint, after, NULL, joint.first_run[AFTER], 1);
    joint.totals = joint_node_totals(&joint, joint.self);
    for (SymbolId id = 0; id < joint.symbols->count; id++)
        joint.has_waits_for_cpu |= joint.symbols->items[id].kind == KIND_RUNNABLE;
    return joint;
}

void joint_runs_clear(JointRuns *joint)
{
    g_clear_pointer(&joint->tree, tree_free);
    g_free(joint->of_before);
    g_free(joint->is_outermost);
    g_free(joint->self);
    g_free(joint->totals);
}

double *joint_without_waits_for_cpu(const JointRuns *joint)
{
    const size_t runs = joint->run_count;
    double *self = g_memdup2(joint->self, joint->tree->count * runs * sizeof *self);
    for (NodeId id = 1; joint->has_waits_for_cpu && id < joint->tree->count; id++) {
        if (joint->symbols->items[joint->tree->nodes[id].symbol].kind == KIND_RUNNABLE)
            memset(self + id * runs, 0, runs * sizeof *self);
    }
    return self;
}

static void add_runs(double *sum, const double *runs, size_t count)
{
    for (size_t run = 0; run < count; run++)
        sum[run] += runs[run];
}

double *joint_node_totals(const JointRuns *joint, const double *self)
{
    const size_t runs = joint->run_count;
    double *totals = g_memdup2(self, joint->tree->count * runs * sizeof *self);
    for (NodeId id = joint->tree->count - 1; id > ROOT; id--)
        add_runs(totals + joint->tree->nodes[id].parent * runs, totals + id * runs, runs);
    return totals;
}

double *joint_function_weights(const JointRuns *joint, const double *by_node, RankBy by)
{
    const size_t runs = joint->run_count;
    double *weights = g_new0(double, joint->symbols->count *runs + 1);
    for (NodeId id = 1; id < joint->tree->count; id++) {
        if (by == RANK_BY_SELF || joint->is_outermost[id])
            add_runs(weights + joint->tree->nodes[id].symbol * runs, by_node + id * runs, runs);
    }
    return weights;
}
