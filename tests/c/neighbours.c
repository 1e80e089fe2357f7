/* One program with our archive, libcrypto's, another Rust archive and another blst. */

#include "faults.h"
#include <blst.h>
#include <openssl/evp.h>
#include <openssl/x509.h>

bool neighbour_catches_its_panic(void);

static void libcrypto_verifies_our_signature(void) {
    pair keys = pair_new(alg_named("ECDSA-P256-SHA256"));
    blob sig = blob_new(72);
    pqh_bytes *der;
    OK(pqh_sign(keys.private_key, TEXT("message"), NULL, 0, OUT(sig)));
    OK(pqh_public_key_export(keys.public_key, PQH_FORMAT_DER, &der));

    const uint8_t *cursor = pqh_bytes_data(der);
    EVP_PKEY *key = d2i_PUBKEY(NULL, &cursor, (long)pqh_bytes_len(der));
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    CHECK(key && EVP_DigestVerifyInit(context, NULL, EVP_sha256(), NULL, key) == 1);
    CHECK(EVP_DigestVerify(context, IN(sig), TEXT("message")) == 1);
}

int main(void) {
    blst_p1 doubled;
    blst_p1_double(&doubled, blst_p1_generator());
    CHECK(blst_p1_in_g1(&doubled) && !blst_p1_is_equal(&doubled, blst_p1_generator()));
    exercise_abe(abe_new(), "country: NL");

    libcrypto_verifies_our_signature();

    CHECK(neighbour_catches_its_panic());
    check_panic();
    CHECK(neighbour_catches_its_panic());
    return 0;
}
