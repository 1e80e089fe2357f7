/* For the algorithm named, prints the seconds that a new process takes to make its first key and
 * use it, then the heap bytes of a private key (its public half included) and of a public key. */
#include <malloc.h>
#include <pqhybrid.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { COPIES = 100 };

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

int main(int argc, char **argv) {
    static uint8_t output[50000], secret[100];
    const pqh_alg *alg;
    pqh_private_key *key;
    pqh_public_key *public_key;
    pqh_bytes *raw;
    size_t len, secret_len;

    double start = now();
    check(pqh_alg_find(argc == 2 ? argv[1] : "", &alg, NULL));
    check(pqh_private_key_generate(alg, &key));
    check(pqh_private_key_public(key, &public_key));
    if (pqh_alg_kind(alg) == PQH_KIND_KEM)
        check(pqh_encapsulate(public_key, secret, sizeof secret, &secret_len, output, sizeof output, &len));
    else if (pqh_alg_kind(alg) == PQH_KIND_SIGNATURE)
        check(pqh_sign(key, NULL, 0, NULL, 0, output, sizeof output, &len));
    else
        check(pqh_agree(key, public_key, secret, sizeof secret, &secret_len));
    double first = now() - start;

    check(pqh_public_key_export(public_key, PQH_FORMAT_RAW, &raw));
    size_t before = mallinfo2().uordblks;
    for (int i = 0; i < COPIES; i++) check(pqh_private_key_generate(alg, &key));
    size_t between = mallinfo2().uordblks;
    for (int i = 0; i < COPIES; i++)
        check(pqh_public_key_from_raw(alg, pqh_bytes_data(raw), pqh_bytes_len(raw), &public_key, NULL));
    size_t after = mallinfo2().uordblks;
    printf("%f %zu %zu\n", first, (between - before) / COPIES, (after - between) / COPIES);
    return 0;
}
