/* Keyrings through a change of algorithm. */

#include "operations.h"

#define CLASSICAL "signature.use = 'ECDSA-P256-SHA256'"
#define STRICT "signature.use = 'MLDSA65-Ed25519-SHA512'"
#define BOTH STRICT "\nsignature.accept = ['ECDSA-P256-SHA256']"

static pqh_policy *policy_of(const char *text) {
    pqh_policy *policy;
    OK(pqh_policy_parse(text, strlen(text), &policy, NULL));
    return policy;
}

static pqh_keyring *generated(const char *policy) {
    pqh_keyring *ring;
    OK(pqh_keyring_generate(policy_of(policy), &ring, NULL));
    return ring;
}

static pqh_keyring *under(const pqh_keyring *ring, const char *policy) {
    pqh_keyring *changed;
    OK(pqh_keyring_with_policy(ring, policy_of(policy), &changed));
    return changed;
}

static blob signed_by(const pqh_keyring *ring) {
    blob sig = blob_new(4096);
    OK(pqh_keyring_sign(ring, TEXT("message"), NULL, 0, OUT(sig), NULL));
    return sig;
}

/* Feeds "message" to the verifier, and frees it. */
static pqh_status streamed(pqh_keyring_verifier *verifier, blob sig, size_t *index) {
    OK(pqh_keyring_verifier_update(verifier, TEXT("mes")));
    OK(pqh_keyring_verifier_update(verifier, TEXT("sage")));
    pqh_status status = pqh_keyring_verifier_verify(verifier, IN(sig), index, NULL);
    EXPECT(PQH_ERR_INVALID_INPUT, pqh_keyring_verifier_verify(verifier, IN(sig), NULL, NULL));
    pqh_keyring_verifier_free(verifier);
    return status;
}

static pqh_keyring_verifier *verifier_of(const pqh_keyring *ring) {
    pqh_keyring_verifier *verifier;
    OK(pqh_keyring_verifier_new(ring, NULL, 0, &verifier, NULL));
    return verifier;
}

static void a_stream_is_verified_under_the_policy(void) {
    pqh_keyring *old = generated(CLASSICAL), *ring;
    OK(pqh_keyring_rotate(under(old, BOTH), &ring, NULL));
    blob classical = signed_by(old), hybrid = signed_by(ring);
    size_t index;

    OK(streamed(verifier_of(ring), classical, &index));
    CHECK(index == 0);
    EXPECT(PQH_ERR_POLICY_VIOLATION, streamed(verifier_of(under(ring, STRICT)), classical, &index));
    CHECK(index == SIZE_MAX);
    EXPECT(PQH_ERR_INVALID_SIGNATURE, streamed(verifier_of(old), hybrid, &index));

    pqh_keyring_verifier *verifier = verifier_of(ring);
    EXPECT(PQH_ERR_NULL_POINTER, pqh_keyring_verifier_update(verifier, NULL, 5));
    EXPECT(PQH_ERR_INVALID_INPUT, pqh_keyring_verifier_update(verifier, TEXT("message")));

    verifier = verifier_of(ring);
    pqh_keyring_free(ring);
    OK(streamed(verifier, hybrid, &index));
    CHECK(index == 1);

    EXPECT(PQH_ERR_UNSUPPORTED, pqh_keyring_verifier_new(generated("signature.use = 'Ed25519'"),
                                                         NULL, 0, &verifier, NULL));
}

int main(void) {
    a_stream_is_verified_under_the_policy();
    return 0;
}
