/* For the algorithm named, prints the seconds that a new process takes to make its first key and
 * use both halves, then the heap bytes of a private key (its public half included) and of a public key,
 * each when it is new and when it has been used often enough to keep all that it ever will. */
#include <malloc.h>
#include <pqhybrid.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { COPIES = 20, USES = 10 };

static void check(pqh_status status) {
    if (status == PQH_OK) return;
    fprintf(stderr, "%s\n", pqh_status_message(status));
    exit(1);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* One operation with each key. */
static void use(const pqh_alg *alg, const pqh_private_key *key, const pqh_public_key *public_key) {
    static uint8_t output[50000], secret[100];
    size_t len, secret_len;
    if (pqh_alg_kind(alg) == PQH_KIND_KEM) {
        check(pqh_encapsulate(public_key, secret, sizeof secret, &secret_len, output, sizeof output, &len));
        check(pqh_decapsulate(key, output, len, secret, sizeof secret, &secret_len));
    } else if (pqh_alg_kind(alg) == PQH_KIND_SIGNATURE) {
        check(pqh_sign(key, NULL, 0, NULL, 0, output, sizeof output, &len));
        check(pqh_verify(public_key, NULL, 0, NULL, 0, output, len));
    } else {
        check(pqh_agree(key, public_key, secret, sizeof secret, &secret_len));
    }
}

static long heap(void) { return (long)mallinfo2().uordblks; }

int main(int argc, char **argv) {
    const pqh_alg *alg;
    pqh_private_key *keys[COPIES];
    pqh_public_key *public_keys[COPIES];

    double start = now();
    check(pqh_alg_find(argc == 2 ? argv[1] : "", &alg, NULL));
    check(pqh_private_key_generate(alg, &keys[0]));
    check(pqh_private_key_public(keys[0], &public_keys[0]));
    use(alg, keys[0], public_keys[0]);
    printf("%f", now() - start);

    for (int uses = 0; uses <= USES; uses += USES) {
        long before = heap();
        for (int i = 0; i < COPIES; i++) {
            check(pqh_private_key_generate(alg, &keys[i]));
            check(pqh_private_key_public(keys[i], &public_keys[i]));
            for (int done = 0; done < uses; done++) use(alg, keys[i], public_keys[i]);
        }
        long pairs = heap() - before;
        for (int i = 0; i < COPIES; i++) pqh_private_key_free(keys[i]);
        printf(" %ld %ld", pairs / COPIES, (heap() - before) / COPIES);
    }
    printf("\n");
    return 0;
}
