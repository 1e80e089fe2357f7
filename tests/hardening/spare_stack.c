/* Small threads, one after another, share one spare stack. Half of them first call the library
 * while they end, when it is too late to arrange any cleaning up. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "../c/check.h"

enum { THREADS = 200 };

static pthread_key_t ending;

static void work(void *unused) {
    (void)unused;
    pair_free(pair_new(alg_named("ML-DSA-87")));
}

static void *thread_main(void *is_late) {
    if (is_late) {
        CHECK(pthread_setspecific(ending, is_late) == 0);
    } else {
        work(NULL);
    }
    return NULL;
}

static void run_threads(size_t count) {
    pthread_attr_t attributes;
    CHECK(pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, 128 << 10) == 0);
    for (size_t index = 0; index < count; index++) {
        pthread_t thread;
        CHECK(pthread_create(&thread, &attributes, thread_main, (void *)(index % 2)) == 0);
        CHECK(pthread_join(thread, NULL) == 0);
    }
}

static long mapped_mib(void) {
    long pages;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fscanf(file, "%ld", &pages) == 1 && fclose(file) == 0);
    return pages * sysconf(_SC_PAGESIZE) >> 20;
}

static long page_faults(void) {
    struct rusage usage;
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
    return usage.ru_minflt;
}

int main(void) {
    CHECK(pthread_key_create(&ending, work) == 0);
    run_threads(2);
    long mapped = mapped_mib(), faults = page_faults();
    run_threads(THREADS);
    CHECK(mapped_mib() - mapped < 8);
    /* A new stack would take twenty or more for each call. */
    CHECK(page_faults() - faults < 5 * THREADS);
    puts("done");
    return 0;
}
