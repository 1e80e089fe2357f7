/*
 * Our side of the ABE benchmark, through the C ABI. An operation is VERB/SHAPE/SIZE.
 *
 * VERB   encrypt, decrypt or issue
 * SHAPE  and, or, not (an AND of negated leaves), or new (an AND of labels never seen before)
 * SIZE   the number of leaves, and of the key's attributes
 */

#include <assert.h>
#include <pqhybrid.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIZE = 50, LABEL_CAP = 32 };

static const uint8_t MESSAGE[32];

static struct {
    char operation[64], verb[16], shape[16];
    size_t size, generation;
    pqh_abe_public_key *public_key;
    pqh_abe_master_key *master_key;
    pqh_abe_attribute_key *key;
    pqh_abe_policy *policy;
    char names[MAX_SIZE][LABEL_CAP];
    const char *labels[MAX_SIZE], *values[MAX_SIZE];
    uint8_t ciphertext[1 << 16];
    size_t ciphertext_len;
} job;

static void check(pqh_status status) {
    if (status != PQH_OK) {
        fprintf(stderr, "%s: %s\n", job.operation, pqh_status_message(status));
        exit(1);
    }
}

static bool is(const char *word, const char *expected) { return strcmp(word, expected) == 0; }

static void new_labels(void) {
    for (size_t i = 0; i < job.size; i++) {
        snprintf(job.names[i], LABEL_CAP, "g%zu_a%zu", job.generation, i);
        job.labels[i] = job.names[i];
        job.values[i] = "v";
    }
    job.generation++;
}

static void parse_policy(void) {
    char text[MAX_SIZE * 2 * LABEL_CAP];
    size_t len = 0;
    for (size_t i = 0; i < job.size; i++) {
        const char *operator = i == 0 ? "" : is(job.shape, "or") ? " or " : " and ";
        const char *format = is(job.shape, "not") ? "%snot %s: w" : "%s%s: v";
        len += snprintf(text + len, sizeof text - len, format, operator, job.labels[i]);
    }
    pqh_abe_policy_free(job.policy);
    check(pqh_abe_policy_parse(text, len, &job.policy, NULL));
}

static void issue(void) {
    if (is(job.shape, "new")) new_labels();
    pqh_abe_attribute_key_free(job.key);
    check(pqh_abe_issue(job.master_key, job.labels, job.values, job.size, &job.key, NULL));
}

static void encrypt(void) {
    if (is(job.shape, "new")) {
        new_labels();
        parse_policy();
    }
    check(pqh_abe_encrypt(job.public_key, job.policy, MESSAGE, sizeof MESSAGE, job.ciphertext,
                          sizeof job.ciphertext, &job.ciphertext_len, NULL));
}

static void decrypt(void) {
    uint8_t plaintext[sizeof MESSAGE];
    size_t len;
    check(pqh_abe_decrypt(job.key, job.ciphertext, job.ciphertext_len, plaintext, sizeof plaintext,
                          &len));
    assert(len == sizeof MESSAGE && memcmp(plaintext, MESSAGE, len) == 0);
}

static void prepare(const char *operation) {
    strcpy(job.operation, operation);
    int fields = sscanf(operation, "%15[a-z]/%15[a-z]/%zu", job.verb, job.shape, &job.size);
    assert(fields == 3 && job.size <= MAX_SIZE);
    pqh_abe_public_key_free(job.public_key);
    pqh_abe_master_key_free(job.master_key);
    check(pqh_abe_setup(&job.public_key, &job.master_key));
    job.generation = 0;
    new_labels();
    parse_policy();
    if (is(job.verb, "decrypt")) {
        issue();
        encrypt();
    }
}

int main(void) {
    char operation[sizeof job.operation];
    size_t count;
    while (scanf("%63s %zu", operation, &count) == 2) {
        if (!is(operation, job.operation)) prepare(operation);
        void (*run)(void) = is(job.verb, "encrypt") ? encrypt
                            : is(job.verb, "issue") ? issue
                                                    : decrypt;
        while (count--) run();
        puts("ok");
        fflush(stdout);
    }
    return 0;
}
