/* The C side of crossing.py, which describes the protocol. It is short-lived, and frees
 * nothing. */
#include <pqhybrid.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRY(call)                            \
    do {                                     \
        pqh_status status = (call);          \
        if (status != PQH_OK) return status; \
    } while (0)
#define FIELD(i) (const uint8_t *)fields[i].data, fields[i].len
#define PASSWORD (const uint8_t *)"password", 8
#define OUT out, sizeof out, &out_len

enum { MAX_FIELDS = 3, PIECE = 4096 };

static struct {
    char *data; /* ends in a zero byte, so that it serves as a string too */
    size_t len;
} fields[MAX_FIELDS];
static uint8_t out[1 << 17];
static size_t out_len;
static char line[1 << 20], results[1 << 20];
static size_t results_len;
static pqh_private_key *own;
static pqh_public_key *peer;

static bool is(const char *left, const char *right) { return strcmp(left, right) == 0; }

static pqh_status emit(const uint8_t *data, size_t len) {
    if (results_len + 2 + 2 * len > sizeof results) abort();
    results[results_len++] = ' ';
    results[results_len++] = 'x';
    for (size_t i = 0; i < len; i++) {
        results[results_len++] = "0123456789abcdef"[data[i] >> 4];
        results[results_len++] = "0123456789abcdef"[data[i] & 15];
    }
    return PQH_OK;
}

static pqh_status emit_bytes(const pqh_bytes *bytes) {
    return emit(pqh_bytes_data(bytes), pqh_bytes_len(bytes));
}

static uint32_t format(const char *form) {
    return is(form, "raw") ? PQH_FORMAT_RAW : is(form, "der") ? PQH_FORMAT_DER : PQH_FORMAT_PEM;
}

static pqh_status list(void) {
    static const char *const kinds[] = {
        [PQH_KIND_KEM] = "kem", [PQH_KIND_SIGNATURE] = "signature", [PQH_KIND_AGREEMENT] = "agreement"};
    for (size_t i = 0; i < pqh_alg_count(); i++) {
        const pqh_alg *a = pqh_alg_at(i);
        int len = sprintf((char *)out, "%s %s %d%d%d%d%d %zu", pqh_alg_name(a),
                          kinds[pqh_alg_kind(a)], pqh_alg_is_post_quantum(a), pqh_alg_is_hybrid(a),
                          pqh_alg_is_tls_only(a), pqh_alg_takes_context(a), pqh_alg_can_stream(a),
                          pqh_alg_public_key_len(a));
        emit(out, (size_t)len);
    }
    return PQH_OK;
}

static pqh_status make_key(const char *command) {
    const pqh_alg *alg;
    TRY(pqh_alg_find(fields[0].data, &alg, NULL));
    if (is(command, "generate")) return pqh_private_key_generate(alg, &own);
    uint32_t kind = pqh_alg_kind(alg);
    bool raw = is(fields[1].data, "raw");
    if (is(command, "import_public"))
        return raw ? pqh_public_key_from_raw(alg, FIELD(2), &peer, NULL)
                   : pqh_public_key_parse(kind, FIELD(2), &peer, NULL);
    if (is(fields[1].data, "encrypted"))
        return pqh_private_key_parse(kind, FIELD(2), PASSWORD, &own, NULL);
    return raw ? pqh_private_key_from_raw(alg, FIELD(2), &own, NULL)
               : pqh_private_key_parse(kind, FIELD(2), NULL, 0, &own, NULL);
}

static pqh_status export_key(const char *which) {
    const char *form = fields[0].data;
    pqh_public_key *public = peer;
    pqh_bytes *bytes;
    if (is(which, "public")) TRY(pqh_private_key_public(own, &public));
    if (!is(which, "private"))
        TRY(pqh_public_key_export(public, format(form), &bytes));
    else if (is(form, "encrypted"))
        TRY(pqh_private_key_export_encrypted(own, PQH_FORMAT_PEM, PASSWORD, &bytes));
    else
        TRY(pqh_private_key_export(own, format(form), &bytes));
    return emit_bytes(bytes);
}

static size_t piece_len(size_t at) { return fields[0].len - at < PIECE ? fields[0].len - at : PIECE; }

static pqh_status sign_stream(void) {
    pqh_signer *signer;
    TRY(pqh_signer_new(own, FIELD(1), &signer, NULL));
    for (size_t at = 0; at < fields[0].len; at += PIECE)
        TRY(pqh_signer_update(signer, (uint8_t *)fields[0].data + at, piece_len(at)));
    return pqh_signer_finish(signer, OUT);
}

static pqh_status verify_stream(void) {
    pqh_verifier *verifier;
    TRY(pqh_verifier_new(peer, FIELD(2), &verifier, NULL));
    for (size_t at = 0; at < fields[0].len; at += PIECE)
        TRY(pqh_verifier_update(verifier, (uint8_t *)fields[0].data + at, piece_len(at)));
    return pqh_verifier_verify(verifier, FIELD(1));
}

static pqh_status encapsulate(void) {
    uint8_t secret[256];
    size_t secret_len;
    TRY(pqh_encapsulate(peer, secret, sizeof secret, &secret_len, OUT));
    return emit(secret, secret_len);
}

static pqh_status abe_setup(void) {
    pqh_abe_public_key *public;
    pqh_abe_master_key *master;
    pqh_bytes *bytes;
    TRY(pqh_abe_setup(&public, &master));
    TRY(pqh_abe_public_key_export(public, &bytes));
    emit_bytes(bytes);
    TRY(pqh_abe_master_key_export(master, &bytes));
    return emit_bytes(bytes);
}

static pqh_status abe_issue(void) {
    const char *label = fields[1].data, *value = fields[2].data;
    pqh_abe_master_key *master;
    pqh_abe_attribute_key *key;
    pqh_bytes *bytes;
    TRY(pqh_abe_master_key_parse(FIELD(0), &master, NULL));
    TRY(pqh_abe_issue(master, &label, &value, 1, &key, NULL));
    TRY(pqh_abe_attribute_key_export(key, &bytes));
    return emit_bytes(bytes);
}

static pqh_status abe_encrypt(void) {
    pqh_abe_public_key *public;
    pqh_abe_policy *policy;
    TRY(pqh_abe_public_key_parse(FIELD(0), &public, NULL));
    TRY(pqh_abe_policy_parse(fields[1].data, fields[1].len, &policy, NULL));
    return pqh_abe_encrypt(public, policy, FIELD(2), OUT, NULL);
}

static pqh_status abe_decrypt(void) {
    pqh_abe_attribute_key *key;
    TRY(pqh_abe_attribute_key_parse(FIELD(0), &key, NULL));
    return pqh_abe_decrypt(key, FIELD(1), OUT);
}

/* What a command leaves in `out` is its last result. */
static pqh_status perform(const char *command) {
    const pqh_hpke_options *suite = pqh_hpke_options_default();
    if (is(command, "list")) return list();
    if (is(command, "generate") || !strncmp(command, "import_", 7)) return make_key(command);
    if (!strncmp(command, "export_", 7)) return export_key(command + 7);
    if (is(command, "sign")) return pqh_sign(own, FIELD(0), FIELD(1), OUT);
    if (is(command, "sign_stream")) return sign_stream();
    if (is(command, "verify")) return pqh_verify(peer, FIELD(0), FIELD(2), FIELD(1));
    if (is(command, "verify_stream")) return verify_stream();
    if (is(command, "encapsulate")) return encapsulate();
    if (is(command, "decapsulate")) return pqh_decapsulate(own, FIELD(0), OUT);
    if (is(command, "agree")) return pqh_agree(own, peer, OUT);
    if (is(command, "hpke_seal"))
        return pqh_hpke_seal(peer, suite, FIELD(1), FIELD(0), FIELD(2), OUT, NULL);
    if (is(command, "hpke_open"))
        return pqh_hpke_open(own, suite, FIELD(1), FIELD(0), FIELD(2), OUT, NULL);
    if (is(command, "abe_setup")) return abe_setup();
    if (is(command, "abe_issue")) return abe_issue();
    if (is(command, "abe_encrypt")) return abe_encrypt();
    if (is(command, "abe_decrypt")) return abe_decrypt();
    abort();
}

static void read_fields(void) {
    char *word;
    for (int i = 0; i < MAX_FIELDS && (word = strtok(NULL, " \n")); i++) {
        fields[i].data = word;
        fields[i].len = strlen(word) / 2;
        for (size_t at = 0; at < fields[i].len; at++) {
            char digits[] = {word[2 * at + 1], word[2 * at + 2], 0};
            word[at] = (char)strtoul(digits, NULL, 16);
        }
        word[fields[i].len] = 0;
    }
}

int main(void) {
    while (fgets(line, sizeof line, stdin)) {
        const char *command = strtok(line, " \n");
        read_fields();
        results_len = out_len = 0;
        pqh_status status = perform(command);
        if (status == PQH_OK && out_len) emit(out, out_len);
        if (status == PQH_OK) printf("ok%.*s\n", (int)results_len, results);
        else printf("error %s\n", pqh_status_message(status));
        fflush(stdout);
    }
    return 0;
}
