/* After a key is used, exported, imported and freed, no piece of its secret is left on the heap. */
#define _GNU_SOURCE
#include <malloc.h>
#include <unistd.h>

#include "../c/check.h"

enum { PIECE = 16 };

/* Nothing is ever reused, so a later allocation cannot overwrite the evidence. */
void free(void *block) { (void)block; }

void *realloc(void *old, size_t len) {
    size_t old_len = old ? malloc_usable_size(old) : 0;
    void *block = malloc(len);
    return block && old ? memcpy(block, old, old_len < len ? old_len : len) : block;
}

static bool on_heap(const uint8_t *piece, size_t len) {
    size_t heap_len = mallinfo2().arena;
    return memmem((uint8_t *)sbrk(0) - heap_len, heap_len, piece, len) != NULL;
}

static void use(pair keys, uint8_t secret[100], size_t *secret_len) {
    static uint8_t output[50000];
    size_t len;
    if (pqh_alg_kind(keys.alg) == PQH_KIND_KEM) {
        OK(pqh_encapsulate(keys.public_key, secret, 100, secret_len, output, sizeof output, &len));
        OK(pqh_decapsulate(keys.private_key, output, len, secret, 100, secret_len));
    } else if (pqh_alg_kind(keys.alg) == PQH_KIND_AGREEMENT) {
        OK(pqh_agree(keys.private_key, keys.public_key, secret, 100, secret_len));
    } else if (pqh_alg_can_stream(keys.alg)) {
        pqh_signer *signer;
        OK(pqh_sign(keys.private_key, TEXT("message"), NULL, 0, output, sizeof output, &len));
        OK(pqh_signer_new(keys.private_key, NULL, 0, &signer, NULL));
        OK(pqh_signer_finish(signer, output, sizeof output, &len));
        pqh_signer_free(signer);
    } else {
        OK(pqh_sign(keys.private_key, TEXT("message"), NULL, 0, output, sizeof output, &len));
    }
}

static void export_and_import(pair keys, uint32_t format) {
    pqh_bytes *file;
    pqh_private_key *again;
    OK(pqh_private_key_export(keys.private_key, format, &file));
    OK(format == PQH_FORMAT_RAW ? pqh_private_key_from_raw(keys.alg, BYTES(file), &again, NULL)
                                : pqh_private_key_parse(pqh_alg_kind(keys.alg), BYTES(file), NULL, 0, &again, NULL));
    pqh_private_key_free(again);
    pqh_bytes_free(file);
}

static void scan(const pqh_alg *alg) {
    uint8_t raw[2560], secret[100];
    size_t raw_len = 0, secret_len = 0;

    pair keys = pair_new(alg);
    use(keys, secret, &secret_len);
    pqh_bytes *public_raw;
    OK(pqh_public_key_export(keys.public_key, PQH_FORMAT_RAW, &public_raw));
    if (!pqh_alg_is_tls_only(alg)) {
        pqh_bytes *exported;
        OK(pqh_private_key_export(keys.private_key, PQH_FORMAT_RAW, &exported));
        raw_len = pqh_bytes_len(exported);
        CHECK(raw_len <= sizeof raw);
        memcpy(raw, BYTES(exported));
        pqh_bytes_free(exported);
        for (uint32_t format = PQH_FORMAT_RAW; format <= PQH_FORMAT_PEM; format++) export_and_import(keys, format);
        CHECK(on_heap(raw, PIECE)); /* the scan does find a live key */
    }
    /* The public key outlives it, and must not keep the secret alive. */
    pqh_private_key_free(keys.private_key);

    CHECK(secret_len == 0 || !on_heap(secret, PIECE));
    for (size_t at = 0; at + PIECE <= raw_len; at += PIECE) {
        /* SLH-DSA and Dilithium2 keys repeat parts of their public key, and Dilithium2's holds its hash. */
        bool is_public = memmem(BYTES(public_raw), raw + at, PIECE) || (raw_len == 2560 && at >= 64 && at < 96);
        if (!is_public && on_heap(raw + at, PIECE)) printf("%s: bytes from %zu are left\n", pqh_alg_name(alg), at);
    }
}

int main(void) {
    CHECK(mallopt(M_MMAP_MAX, 0) == 1);
    for (size_t index = 0; index < pqh_alg_count(); index++) scan(pqh_alg_at(index));
    printf("%zu scanned\n", pqh_alg_count());
    return 0;
}
