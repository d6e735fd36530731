/* Sorts and searches records, for the CPU seconds in its argument. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { COUNT = 20000, KEY_BYTES = 32 };

static int by_key(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static inline unsigned hash(const char *key)
{
    unsigned sum = 0;
    while (*key)
        sum = sum * 31 + (unsigned char)*key++;
    return sum;
}

__attribute__((noinline)) static void fill(char **keys)
{
    for (size_t i = 0; i < COUNT; i++) {
        keys[i] = malloc(KEY_BYTES);
        snprintf(keys[i], KEY_BYTES, "item-%d-%.2f", rand() % 5000, rand() / 1e7);
    }
}

__attribute__((noinline)) static unsigned search(char **keys)
{
    unsigned sum = 0;
    for (size_t i = 0; i < COUNT; i++)
        sum += hash(*(char **)bsearch(&keys[i], keys, COUNT, sizeof *keys, by_key));
    return sum;
}

int main(int argc, char **argv)
{
    static char *keys[COUNT];
    volatile unsigned sum = 0;
    while (argc > 1 && clock() < atof(argv[1]) * CLOCKS_PER_SEC) {
        fill(keys);
        qsort(keys, COUNT, sizeof *keys, by_key);
        sum += search(keys);
        for (size_t i = 0; i < COUNT; i++)
            free(keys[i]);
    }
    return 0;
}
