/* depot: a toy order service whose clients wait for a journal, there to be recorded.
 *
 *     depot each|grouped CLIENTS ORDERS [LOG]
 *
 * With `each`, every order syncs the journal under its lock. With `grouped`, one client syncs for
 * all that are waiting. It prints the orders a second, and to LOG the latency of each. */
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MAX_CLIENTS = 64, ITEMS = 60000, ORDERS_PER_INDEX = 250 };

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_synced;
    int descriptor;
    long written;
    long synced;
    bool is_syncing;
} journal = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

static bool is_grouped;
static long orders_per_client;
static uint32_t items[ITEMS];

static void require(bool holds, const char *what)
{
    if (!holds) {
        perror(what);
        exit(1);
    }
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static uint32_t hash_fields(uint32_t state, uint32_t rounds)
{
    while (rounds-- > 0)
        state = (state ^ state >> 15) * 2246822519U + rounds;
    return state;
}

static uint32_t parse_order(uint32_t order)
{
    return hash_fields(order, 12000 + order % 7 * 2000);
}

static uint32_t apply_discounts(uint32_t order)
{
    return hash_fields(order, 16000);
}

static uint32_t price_order(uint32_t order)
{
    for (int round = 0; round < 14000; round++)
        order = order / 3 + order % 1021 * 4099;
    return apply_discounts(order) + 1;
}

static int compare_items(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Seldom, and under the lock: this is the tail. */
static void rebuild_index(void)
{
    for (uint32_t i = 0; i < ITEMS; i++)
        items[i] = hash_fields(items[i] + i, 2);
    qsort(items, ITEMS, sizeof *items, compare_items);
}

static void sync_journal(void)
{
    require(fdatasync(journal.descriptor) == 0, "fdatasync");
}

static void lock_journal(void)
{
    require(pthread_mutex_lock(&journal.lock) == 0, "lock");
}

static void await_group(long own)
{
    while (journal.synced < own) {
        if (journal.is_syncing) {
            pthread_cond_wait(&journal.has_synced, &journal.lock);
            continue;
        }
        const long last = journal.written;
        journal.is_syncing = true;
        pthread_mutex_unlock(&journal.lock);
        sync_journal();
        lock_journal();
        journal.synced = last;
        journal.is_syncing = false;
        pthread_cond_broadcast(&journal.has_synced);
    }
}

static void commit_order(uint32_t order)
{
    lock_journal();
    require(write(journal.descriptor, &order, sizeof order) > 0, "write");
    const long own = ++journal.written;
    if (own % ORDERS_PER_INDEX == 0)
        rebuild_index();
    if (is_grouped)
        await_group(own);
    else
        sync_journal();
    pthread_mutex_unlock(&journal.lock);
}

static void *run_client(void *log)
{
    pthread_setname_np(pthread_self(), "client");
    double *latencies = log;
    for (long i = 0; i < orders_per_client; i++) {
        const double start = seconds_now();
        commit_order(price_order(parse_order((uint32_t)i)));
        latencies[i] = seconds_now() - start;
    }
    return NULL;
}

int main(int argc, char **argv)
{
    const long clients = argc > 3 ? strtol(argv[2], NULL, 10) : 0;
    require(clients > 0 && clients <= MAX_CLIENTS, "usage");
    is_grouped = strcmp(argv[1], "grouped") == 0;
    orders_per_client = strtol(argv[3], NULL, 10) / clients;
    journal.descriptor = open(".", O_TMPFILE | O_WRONLY, 0600);
    double *latencies = calloc((size_t)(clients * orders_per_client), sizeof *latencies);
    require(journal.descriptor >= 0 && latencies, "start");

    pthread_t threads[MAX_CLIENTS];
    const double start = seconds_now();
    for (long i = 0; i < clients; i++)
        pthread_create(&threads[i], NULL, run_client, latencies + i * orders_per_client);
    for (long i = 0; i < clients; i++)
        pthread_join(threads[i], NULL);
    printf("%.0f\n", (double)(clients * orders_per_client) / (seconds_now() - start));

    FILE *log = argc > 4 ? fopen(argv[4], "w") : NULL;
    for (long i = 0; log && i < clients * orders_per_client; i++)
        fprintf(log, "%s%.0f\n", i == 0 ? "latency_us\n" : "", latencies[i] * 1e6);
    free(latencies);
    return log && fclose(log) != 0;
}
