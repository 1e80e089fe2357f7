/* 32 threads race the library's first use, then the first use of keys that they share. */

#include "operations.h"
#include <pthread.h>

enum { THREADS = 32 };

static const char *const NAMES[] = {"X-Wing", "MLDSA65-Ed25519-SHA512", "ECDSA-P256-SHA256",
                                    "ECDH-P384"};

static pthread_barrier_t barrier;
static pair shared[COUNT(NAMES)];
static abe_system abe;
static pqh_keyring *ring;

static bool meet(void) { return pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD; }

static void *race(void *number) {
    meet();
    pair own = pair_new(alg_named(NAMES[(size_t)number % COUNT(NAMES)]));
    exercise(own);
    pair_free(own);

    if (meet()) {
        for (size_t i = 0; i < COUNT(NAMES); i++) {
            shared[i] = pair_new(alg_named(NAMES[i]));
        }
        abe = abe_new();
        ring = keyring_new();
    }
    meet();
    for (size_t i = 0; i < 4 * COUNT(NAMES); i++) {
        exercise(shared[i % COUNT(NAMES)]);
    }
    exercise_keyring(ring);
    meet();
    exercise_abe(abe, "country: NL");
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    CHECK(pthread_barrier_init(&barrier, NULL, THREADS) == 0);
    for (size_t i = 0; i < THREADS; i++) {
        CHECK(pthread_create(&threads[i], NULL, race, (void *)i) == 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        CHECK(pthread_join(threads[i], NULL) == 0);
    }
    return 0;
}
