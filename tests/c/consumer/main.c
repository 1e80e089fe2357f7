/* A user's program: agree on a secret, then sign and verify. It is both C99 and C++. */

#include <pqhybrid.h>
#include <stdio.h>
#include <string.h>

static int make_keys(const char *name, pqh_private_key **private_key, pqh_public_key **public_key) {
    const pqh_alg *alg;
    return pqh_alg_find(name, &alg, NULL) == PQH_OK &&
           pqh_private_key_generate(alg, private_key) == PQH_OK &&
           pqh_private_key_public(*private_key, public_key) == PQH_OK;
}

int main(void) {
    pqh_private_key *dk, *sk;
    pqh_public_key *ek, *vk;
    uint8_t sent[64], received[64], ct[2048], sig[4096];
    size_t sent_len, received_len, ct_len, sig_len;

    if (!make_keys("X-Wing", &dk, &ek) || !make_keys("MLDSA65-Ed25519-SHA512", &sk, &vk) ||
        pqh_encapsulate(ek, sent, sizeof sent, &sent_len, ct, sizeof ct, &ct_len) != PQH_OK ||
        pqh_decapsulate(dk, ct, ct_len, received, sizeof received, &received_len) != PQH_OK ||
        received_len != sent_len || memcmp(sent, received, sent_len) != 0 ||
        pqh_sign(sk, ct, ct_len, NULL, 0, sig, sizeof sig, &sig_len) != PQH_OK ||
        pqh_verify(vk, ct, ct_len, NULL, 0, sig, sig_len) != PQH_OK ||
        pqh_verify(vk, ct, ct_len - 1, NULL, 0, sig, sig_len) != PQH_ERR_INVALID_SIGNATURE) {
        return 1;
    }
    printf("secret %zu, ciphertext %zu, signature %zu\n", sent_len, ct_len, sig_len);
    pqh_private_key_free(dk);
    pqh_private_key_free(sk);
    pqh_public_key_free(ek);
    pqh_public_key_free(vk);
    return 0;
}
