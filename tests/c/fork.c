/* After a warm-up, the parent and eight children each print what their randomness decides. */

#include "operations.h"
#include <sys/wait.h>
#include <unistd.h>

static const char *const NAMES[] = {
    "X-Wing",    "ML-KEM-768",        "X25519MLKEM768",         "DHKEM-P256",
    "ML-DSA-65", "ECDSA-P256-SHA256", "MLDSA65-Ed25519-SHA512", "MLDSA65-ECDSA-P384-SHA512",
};

/* Both ends, since a hybrid's halves draw separately. One write keeps the line whole. */
static void print(const char *what, const pqh_alg *alg, const uint8_t *data, size_t len) {
    const uint8_t *ends[] = {data + 8, data + len - 16};
    for (size_t end = 0; end < COUNT(ends); end++) {
        printf("%s/%s/%zu ", pqh_alg_name(alg), what, end);
        for (size_t i = 0; i < 16; i++) {
            printf("%02x", ends[end][i]);
        }
        puts("");
        fflush(stdout);
    }
}

static void draw(pair kept) {
    pair fresh = pair_new(kept.alg);
    pqh_bytes *raw;
    OK(pqh_public_key_export(fresh.public_key, PQH_FORMAT_RAW, &raw));
    print("key", kept.alg, BYTES(raw));
    pqh_bytes_free(raw);
    pair_free(fresh);

    blob out = blob_new(8192), secret = blob_new(128);
    if (pqh_alg_kind(kept.alg) == PQH_KIND_KEM) {
        OK(pqh_encapsulate(kept.public_key, OUT(secret), OUT(out)));
        print("ciphertext", kept.alg, IN(out));
    } else {
        OK(pqh_sign(kept.private_key, TEXT("message"), NULL, 0, OUT(out)));
        /* An ML-DSA signature ends in padding, and Ed25519 is deterministic. */
        bool random_end = strstr(pqh_alg_name(kept.alg), "ECDSA");
        print("signature", kept.alg, out.data, random_end ? out.len : 64);
    }
    free(out.data);
    free(secret.data);
}

int main(void) {
    pair kept[COUNT(NAMES)];
    for (size_t i = 0; i < COUNT(NAMES); i++) {
        kept[i] = pair_new(alg_named(NAMES[i]));
        exercise(kept[i]);
    }
    bool parent = true;
    for (int child = 0; parent && child < 8; child++) {
        pid_t pid = fork();
        CHECK(pid >= 0);
        parent = pid > 0;
    }
    for (size_t i = 0; i < COUNT(NAMES); i++) {
        draw(kept[i]);
    }
    for (int status; wait(&status) > 0;) {
        CHECK(status == 0);
    }
    return 0;
}
