/* Encapsulates from pqhybrid to libcrypto and back, for each TLS group named. */
#undef NDEBUG
#include <assert.h>
#include <openssl/evp.h>
#include <pqhybrid.h>
#include <stdio.h>
#include <string.h>

enum { CAP = 4096 };

static void to_openssl(const pqh_alg *alg) {
    uint8_t ct[CAP], ours[CAP], theirs[CAP], *share;
    size_t ct_len, ours_len, theirs_len = CAP;
    pqh_public_key *public;

    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, pqh_alg_name(alg));
    assert(key);
    size_t share_len = EVP_PKEY_get1_encoded_public_key(key, &share);
    assert(pqh_public_key_from_raw(alg, share, share_len, &public, NULL) == PQH_OK);
    assert(pqh_encapsulate(public, ours, CAP, &ours_len, ct, CAP, &ct_len) == PQH_OK);

    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    assert(EVP_PKEY_decapsulate_init(ctx, NULL) == 1);
    assert(EVP_PKEY_decapsulate(ctx, theirs, &theirs_len, ct, ct_len) == 1);
    assert(ours_len == theirs_len && memcmp(ours, theirs, ours_len) == 0);

    EVP_PKEY_CTX_free(ctx);
    EVP_PKEY_free(key);
    OPENSSL_free(share);
    pqh_public_key_free(public);
}

static void from_openssl(const pqh_alg *alg) {
    uint8_t ct[CAP], ours[CAP], theirs[CAP];
    size_t ct_len = CAP, ours_len, theirs_len = CAP;
    pqh_private_key *private;
    pqh_public_key *public;
    pqh_bytes *share;

    assert(pqh_private_key_generate(alg, &private) == PQH_OK);
    assert(pqh_private_key_public(private, &public) == PQH_OK);
    assert(pqh_public_key_export(public, PQH_FORMAT_RAW, &share) == PQH_OK);

    EVP_PKEY *key = EVP_PKEY_new_raw_public_key_ex(NULL, pqh_alg_name(alg), NULL,
                                                   pqh_bytes_data(share), pqh_bytes_len(share));
    assert(key);
    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    assert(EVP_PKEY_encapsulate_init(ctx, NULL) == 1);
    assert(EVP_PKEY_encapsulate(ctx, ct, &ct_len, theirs, &theirs_len) == 1);
    assert(pqh_decapsulate(private, ct, ct_len, ours, CAP, &ours_len) == PQH_OK);
    assert(ours_len == theirs_len && memcmp(ours, theirs, ours_len) == 0);

    EVP_PKEY_CTX_free(ctx);
    EVP_PKEY_free(key);
    pqh_bytes_free(share);
    pqh_public_key_free(public);
    pqh_private_key_free(private);
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        const pqh_alg *alg;
        assert(pqh_alg_find(argv[i], &alg, NULL) == PQH_OK);
        to_openssl(alg);
        from_openssl(alg);
        puts(argv[i]);
    }
    return 0;
}
