/* Keyrings through a change of algorithm. The argument is the text of a ring in format 1. */

#include "operations.h"
#include <time.h>

#define CLASSICAL "signature.use = 'ECDSA-P256-SHA256'"
#define HYBRID "signature.use = 'MLDSA65-Ed25519-SHA512'"
#define BOTH HYBRID "\nsignature.accept = ['ECDSA-P256-SHA256']"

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
    EXPECT(PQH_ERR_POLICY_VIOLATION, streamed(verifier_of(under(ring, HYBRID)), classical, &index));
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

static blob fingerprint_at(const pqh_keyring *ring, size_t index) {
    pqh_public_key *key;
    blob fingerprint = blob_new(32);
    OK(pqh_keyring_key_at(ring, index, &key));
    OK(pqh_public_key_fingerprint(key, OUT(fingerprint)));
    return fingerprint;
}

static const char *text_of(const pqh_bytes *bytes) { return (const char *)pqh_bytes_data(bytes); }

static void a_fingerprint_chooses_the_one_key_to_try(void) {
    pqh_keyring *old = generated(CLASSICAL), *ring;
    OK(pqh_keyring_rotate(under(old, BOTH), &ring, NULL));
    blob sig = signed_by(ring), wrong = fingerprint_at(ring, 0), right = fingerprint_at(ring, 1);
    pqh_keyring_verifier *verifier;
    size_t index;

    OK(pqh_keyring_verify_by(ring, IN(right), TEXT("message"), NULL, 0, IN(sig), &index, NULL));
    CHECK(index == 1);
    EXPECT(PQH_ERR_INVALID_SIGNATURE,
           pqh_keyring_verify_by(ring, IN(wrong), TEXT("message"), NULL, 0, IN(sig), &index, NULL));
    EXPECT(PQH_ERR_KEY_NOT_FOUND,
           pqh_keyring_verify_by(old, IN(right), TEXT("message"), NULL, 0, IN(sig), &index, NULL));

    OK(pqh_keyring_verifier_new_by(ring, IN(right), NULL, 0, &verifier, NULL));
    OK(streamed(verifier, sig, &index));
    OK(pqh_keyring_verifier_new_by(ring, IN(wrong), NULL, 0, &verifier, NULL));
    EXPECT(PQH_ERR_INVALID_SIGNATURE, streamed(verifier, sig, &index));
    EXPECT(PQH_ERR_POLICY_VIOLATION,
           pqh_keyring_verifier_new_by(under(ring, HYBRID), IN(wrong), NULL, 0, &verifier, NULL));
}

static void a_use_list_lets_the_old_primary_sign(void) {
    const pqh_alg *used[] = {alg_named("ML-DSA-44"), alg_named("X-Wing"),
                             alg_named("ECDSA-P256-SHA256")};
    const pqh_alg *accepted[] = {alg_named("Ed25519")};
    pqh_policy *policy;
    EXPECT(PQH_ERR_INVALID_POLICY, pqh_policy_new(used, COUNT(used), NULL, 0, true, &policy, NULL));
    OK(pqh_policy_new(used, COUNT(used), accepted, COUNT(accepted), false, &policy, NULL));
    CHECK(pqh_policy_used_at(policy, PQH_KIND_SIGNATURE, 0) == used[0]);
    CHECK(pqh_policy_used_at(policy, PQH_KIND_SIGNATURE, 1) == used[2]);
    CHECK(pqh_policy_used_at(policy, PQH_KIND_SIGNATURE, 2) == NULL);
    CHECK(pqh_policy_permission(policy, accepted[0]) == PQH_PERMISSION_ACCEPT);

    pqh_keyring *ring;
    OK(pqh_keyring_with_policy(generated(CLASSICAL), policy, &ring));
    CHECK(signed_by(ring).len <= pqh_alg_max_signature_len(used[2]));
    OK(pqh_keyring_rotate_role(ring, PQH_KIND_SIGNATURE, &ring, NULL));
    CHECK(pqh_keyring_key_count(ring) == 2);
    CHECK(signed_by(ring).len == pqh_alg_max_signature_len(used[0]));
    CHECK(pqh_keyring_key_permission(ring, 0) == PQH_PERMISSION_USE);
    CHECK(pqh_keyring_key_permission(under(ring, BOTH), 0) == PQH_PERMISSION_ACCEPT);
    CHECK(pqh_keyring_key_permission(under(ring, BOTH), 1) == PQH_PERMISSION_REFUSE);
}

static void a_key_has_a_label_and_a_time_and_comes_out_again(void) {
    uint64_t start = (uint64_t)time(NULL);
    pqh_keyring *ring = generated(CLASSICAL);
    blob fingerprint = fingerprint_at(ring, 0);
    pqh_bytes *label;
    /* time() reads a coarse clock, which can lag. */
    CHECK(pqh_keyring_key_created(ring, 0) >= start);
    CHECK(pqh_keyring_key_created(ring, 0) <= (uint64_t)time(NULL) + 1);
    OK(pqh_keyring_key_label(ring, 0, &label));
    CHECK(strcmp(text_of(label), "") == 0);
    OK(pqh_keyring_with_label(ring, IN(fingerprint), "2027 Q1", &ring, NULL));
    OK(pqh_keyring_key_label(ring, 0, &label));
    CHECK(strcmp(text_of(label), "2027 Q1") == 0);

    pair keys = {0};
    OK(pqh_keyring_key_at(ring, 0, &keys.public_key));
    OK(pqh_keyring_export_private_key(ring, IN(fingerprint), &keys.private_key, NULL));
    check_same_private_key_and_free(keys, keys.private_key);
}

static void a_ring_travels_as_a_jwk_set(void) {
    pqh_keyring *ring = generated(CLASSICAL), *pins;
    pqh_bytes *set, *kid;
    blob sig = signed_by(ring);
    OK(pqh_keyring_export_jwks(ring, &set, NULL));
    OK(pqh_keyring_parse(policy_of(CLASSICAL), BYTES(set), NULL, 0, &pins, NULL));
    OK(pqh_keyring_verify(pins, TEXT("message"), NULL, 0, IN(sig), NULL, NULL));
    OK(pqh_keyring_key_kid(pins, 0, &kid));
    CHECK(pqh_bytes_len(kid) > 0 && strstr(text_of(set), text_of(kid)));
    CHECK(!pqh_keyring_has_private_key(pins, 0));
}

static void a_ring_keeps_format_1_until_it_is_upgraded(const char *file) {
    pqh_keyring *old, *upgraded;
    pqh_policy *policy = policy_of(BOTH);
    OK(pqh_keyring_parse(policy, (const uint8_t *)file, strlen(file), NULL, 0, &old, NULL));
    OK(pqh_keyring_upgrade(old, &upgraded));
    CHECK(pqh_keyring_format(old) == 1 && pqh_keyring_format(upgraded) == 2);
    CHECK(pqh_keyring_key_count(upgraded) == pqh_keyring_key_count(old));
    CHECK(pqh_keyring_key_count(old) > 0 && pqh_keyring_key_created(upgraded, 0) == 0);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    a_stream_is_verified_under_the_policy();
    a_fingerprint_chooses_the_one_key_to_try();
    a_use_list_lets_the_old_primary_sign();
    a_key_has_a_label_and_a_time_and_comes_out_again();
    a_ring_travels_as_a_jwk_set();
    a_ring_keeps_format_1_until_it_is_upgraded(argv[1]);
    return 0;
}
