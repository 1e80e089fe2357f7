/* JWK, OpenSSH and RSA. The argument is the text of a 2048-bit RSA key, and the output is that key's
 * PSS signature on "message". */

#include "operations.h"

static void each_algorithm_has_the_formats_that_its_peers_know(void) {
    const struct {
        const char *name;
        bool jwk, openssh;
    } cases[] = {{"Ed25519", true, true},
                 {"ECDSA-P384-SHA384", true, true},
                 {"ML-DSA-65", true, false},
                 {"X25519", true, false},
                 {"X25519MLKEM768", false, false}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        pair keys = pair_new(alg_named(cases[i].name));
        CHECK(exercise_optional_format(keys, PQH_FORMAT_JWK) == cases[i].jwk);
        CHECK(exercise_optional_format(keys, PQH_FORMAT_OPENSSH) == cases[i].openssh);
    }
}

static void openssh_takes_a_password_and_jwk_does_not(void) {
    pair keys = pair_new(alg_named("Ed25519"));
    pqh_private_key *key = keys.private_key, *again;
    pqh_bytes *file;
    EXPECT(PQH_ERR_UNSUPPORTED,
           pqh_private_key_export_encrypted(key, PQH_FORMAT_JWK, TEXT("secret"), &file));
    OK(pqh_private_key_export_encrypted(key, PQH_FORMAT_OPENSSH, TEXT("secret"), &file));
    EXPECT(PQH_ERR_PASSWORD_REQUIRED,
           pqh_private_key_parse_as(keys.alg, BYTES(file), NULL, 0, &again, NULL));
    OK(pqh_private_key_parse_as(keys.alg, BYTES(file), TEXT("secret"), &again, NULL));
    check_same_private_key_and_free(keys, again);
}

static void an_rsa_file_signs_as_the_caller_names_it(blob file) {
    pair plain = {alg_named("RSA-PKCS15-SHA256"), NULL, NULL};
    pair pss = {alg_named("RSA-PSS-SHA256"), NULL, NULL};
    OK(pqh_private_key_parse(PQH_KIND_SIGNATURE, IN(file), NULL, 0, &plain.private_key, NULL));
    OK(pqh_private_key_parse_as(pss.alg, IN(file), NULL, 0, &pss.private_key, NULL));
    CHECK(pqh_private_key_alg(plain.private_key) == plain.alg);
    OK(pqh_private_key_public(plain.private_key, &plain.public_key));
    OK(pqh_private_key_public(pss.private_key, &pss.public_key));
    CHECK(exercise_optional_format(plain, PQH_FORMAT_OPENSSH));
    CHECK(exercise_optional_format(pss, PQH_FORMAT_JWK));
    exercise_formats(pss);
    exercise(plain);

    blob sig = blob_new(pqh_alg_max_signature_len(pss.alg));
    OK(pqh_sign(pss.private_key, TEXT("message"), NULL, 0, OUT(sig)));
    CHECK(sig.len == 256);
    EXPECT(PQH_ERR_INVALID_SIGNATURE,
           pqh_verify(plain.public_key, TEXT("message"), NULL, 0, IN(sig)));
    CHECK(fwrite(sig.data, 1, sig.len, stdout) == sig.len);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
#ifdef _WIN32
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    each_algorithm_has_the_formats_that_its_peers_know();
    openssh_takes_a_password_and_jwk_does_not();
    an_rsa_file_signs_as_the_caller_names_it(blob_copy((uint8_t *)argv[1], strlen(argv[1])));
    return 0;
}
